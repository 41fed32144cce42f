target_sources(kola_host PRIVATE advice.cpp options.cpp report.cpp stagnation_detector.cpp)
target_sources(kola PRIVATE bicgstab.cpp cg.cpp convergence_test.cpp gmres.cpp iteration.cpp minres.cpp panel_methods.cpp
                            null_vector.cpp singularity_note.cpp solution_history.cpp solvers.cpp)
