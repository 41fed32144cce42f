target_sources(kola_host PRIVATE advice.cpp options.cpp report.cpp residual_watch.cpp)
target_sources(kola PRIVATE bicgstab.cpp cg.cpp convergence_test.cpp gmres.cpp iteration.cpp minres.cpp
                            motion_name.cpp null_vector.cpp progress.cpp solution_history.cpp solvers.cpp)
