target_sources(kola_host PRIVATE options.cpp incomplete/fill.cpp)
target_sources(kola PRIVATE
  preconditioner.cpp chebyshev/chebyshev.cpp incomplete/factor_pattern.cpp incomplete/factors.cpp
  incomplete/incomplete.cpp incomplete/red_black.cpp incomplete/subdomain.cpp incomplete/sweeps.cpp jacobi/jacobi.cpp)
