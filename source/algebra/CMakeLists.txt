target_sources(kola PRIVATE colouring.cpp ordering.cpp import.cpp inspection.cpp linear_operator.cpp local_matrix.cpp matrix.cpp pattern.cpp penalty_rows.cpp
                            product.cpp sliced_pattern.cpp sparse_matrix.cpp tidy.cpp vector.cpp vector_kernels.cpp)
