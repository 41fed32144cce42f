kola_add_tests(kola_host_tests diffusion_test.cpp gallery_test.cpp solids_test.cpp stokes_test.cpp)
