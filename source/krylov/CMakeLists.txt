target_sources(kola_host PRIVATE options.cpp report.cpp)
target_sources(kola PRIVATE bicgstab.cpp cg.cpp gmres.cpp iteration.cpp judge.cpp minres.cpp progress.cpp
                            solution_history.cpp solvers.cpp)
