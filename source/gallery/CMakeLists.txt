find_package(Threads REQUIRED)

target_sources(kola_host PRIVATE elasticity.cpp gallery.cpp quadratic.cpp rows.cpp seven_point.cpp stokes.cpp tets.cpp)
target_link_libraries(kola_host PRIVATE Threads::Threads)
