! The functions of kola/interop/c.h that kola.f90 calls.

  interface
    integer(c_int) function c_initialize(device) bind(c, name="kola_initialize")
      import
      integer(c_int), value :: device
    end function
    integer(c_int) function c_finalize() bind(c, name="kola_finalize")
      import
    end function
    type(c_ptr) function c_last_error() bind(c, name="kola_last_error")
      import
    end function
    type(c_ptr) function c_backend() bind(c, name="kola_backend")
      import
    end function
    type(c_ptr) function c_version() bind(c, name="kola_version")
      import
    end function
    integer(c_int) function c_device_count(count) bind(c, name="kola_device_count")
      import
      integer(c_int) :: count
    end function
    integer(c_int) function c_context_create(context, stream) bind(c, name="kola_context_create")
      import
      type(c_ptr) :: context
      type(c_ptr), value :: stream
    end function
    integer(c_int) function c_context_create_mpi(context, stream, communicator) bind(c, name="kola_context_create_mpi")
      import
      type(c_ptr) :: context
      type(c_ptr), value :: stream
      integer(c_int), value :: communicator
    end function
    integer(c_int) function c_context_destroy(context) bind(c, name="kola_context_destroy")
      import
      type(c_ptr) :: context
    end function
    integer(c_int) function c_matrix_create_csr(matrix, context, local_m, local_n, offsets, columns, values, flags) &
      bind(c, name="kola_matrix_create_csr")
      import
      type(c_ptr) :: matrix
      type(c_ptr), value :: context
      integer(c_int64_t), value :: local_m, local_n
      type(c_array), value :: offsets, columns, values
      integer(c_int), value :: flags
    end function
    integer(c_int) function c_matrix_create_coo(matrix, context, local_m, local_n, rows, columns, values, flags) &
      bind(c, name="kola_matrix_create_coo")
      import
      type(c_ptr) :: matrix
      type(c_ptr), value :: context
      integer(c_int64_t), value :: local_m, local_n
      type(c_array), value :: rows, columns, values
      integer(c_int), value :: flags
    end function
    integer(c_int) function c_matrix_update_values(matrix, values) bind(c, name="kola_matrix_update_values")
      import
      type(c_ptr), value :: matrix
      type(c_array), value :: values
    end function
    integer(c_int) function c_matrix_set_coordinates(matrix, dimension, coordinates) &
      bind(c, name="kola_matrix_set_coordinates")
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: dimension
      type(c_array), value :: coordinates
    end function
    integer(c_int) function c_matrix_set_gradient(matrix, gradient, dimension, coordinates) &
      bind(c, name="kola_matrix_set_gradient")
      import
      type(c_ptr), value :: matrix, gradient
      integer(c_int), value :: dimension
      type(c_array), value :: coordinates
    end function
    integer(c_int) function c_matrix_set_curl(matrix, curl, gradient, coordinates) bind(c, name="kola_matrix_set_curl")
      import
      type(c_ptr), value :: matrix, curl, gradient
      type(c_array), value :: coordinates
    end function
    integer(c_int) function c_matrix_set_near_nullspace(matrix, count, vectors) &
      bind(c, name="kola_matrix_set_near_nullspace")
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: count
      type(c_array), value :: vectors
    end function
    integer(c_int) function c_matrix_set_nullspace(matrix, count, vectors, left_vectors) &
      bind(c, name="kola_matrix_set_nullspace")
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: count
      type(c_array), value :: vectors, left_vectors
    end function
    integer(c_int) function c_matrix_set_fields(matrix, fields) bind(c, name="kola_matrix_set_fields")
      import
      type(c_ptr), value :: matrix
      type(c_array), value :: fields
    end function
    integer(c_int) function c_matrix_set_second_field(matrix, rows) bind(c, name="kola_matrix_set_second_field")
      import
      type(c_ptr), value :: matrix
      type(c_array), value :: rows
    end function
    integer(c_int) function c_matrix_multiply(matrix, y, x) bind(c, name="kola_matrix_multiply")
      import
      type(c_ptr), value :: matrix
      type(c_array), value :: y, x
    end function
    integer(c_int) function c_matrix_multiply_transposed(matrix, y, x) bind(c, name="kola_matrix_multiply_transposed")
      import
      type(c_ptr), value :: matrix
      type(c_array), value :: y, x
    end function
    integer(c_int) function c_matrix_destroy(matrix) bind(c, name="kola_matrix_destroy")
      import
      type(c_ptr) :: matrix
    end function
    integer(c_int) function c_solver_create(solver, matrix) bind(c, name="kola_solver_create")
      import
      type(c_ptr) :: solver
      type(c_ptr), value :: matrix
    end function
    integer(c_int) function c_solver_set(solver, key, value) bind(c, name="kola_solver_set")
      import
      type(c_ptr), value :: solver
      character(kind=c_char) :: key(*), value(*)
    end function
    integer(c_int) function c_solver_get(solver, key, value) bind(c, name="kola_solver_get")
      import
      type(c_ptr), value :: solver
      character(kind=c_char) :: key(*)
      type(c_ptr) :: value
    end function
    integer(c_int) function c_solver_setup(solver) bind(c, name="kola_solver_setup")
      import
      type(c_ptr), value :: solver
    end function
    integer(c_int) function c_solver_refresh(solver) bind(c, name="kola_solver_refresh")
      import
      type(c_ptr), value :: solver
    end function
    integer(c_int) function c_solver_solve(solver, x, b) bind(c, name="kola_solver_solve")
      import
      type(c_ptr), value :: solver
      type(c_array), value :: x, b
    end function
    integer(c_int) function c_solver_solve_transposed(solver, x, b) bind(c, name="kola_solver_solve_transposed")
      import
      type(c_ptr), value :: solver
      type(c_array), value :: x, b
    end function
    integer(c_int) function c_solver_solve_with_history(solver, x, b, history) &
      bind(c, name="kola_solver_solve_with_history")
      import
      type(c_ptr), value :: solver, history
      type(c_array), value :: x, b
    end function
    integer(c_int) function c_solver_report(solver, report, size) bind(c, name="kola_solver_report")
      import
      type(c_ptr), value :: solver
      type(c_report) :: report
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_solver_report_of(solver, index, report, size) bind(c, name="kola_solver_report_of")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: index
      type(c_report) :: report
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_solver_solve_many(solver, count, x, b) bind(c, name="kola_solver_solve_many")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: count
      type(c_array), value :: x, b
    end function
    integer(c_int) function c_solver_modes(solver, mass, count, shift, eigenvalues, vectors, residuals) &
        bind(c, name="kola_solver_modes")
      import
      type(c_ptr), value :: solver, mass, shift
      integer(c_int), value :: count
      type(c_array), value :: eigenvalues, vectors, residuals
    end function
    integer(c_int) function c_solver_free_motion(solver, motion) bind(c, name="kola_solver_free_motion")
      import
      type(c_ptr), value :: solver
      type(c_array), value :: motion
    end function
    integer(c_int) function c_solver_destroy(solver) bind(c, name="kola_solver_destroy")
      import
      type(c_ptr) :: solver
    end function
    integer(c_int) function c_history_create(history, scalar, depth) bind(c, name="kola_history_create")
      import
      type(c_ptr) :: history
      integer(c_int), value :: scalar, depth
    end function
    integer(c_int) function c_history_clear(history) bind(c, name="kola_history_clear")
      import
      type(c_ptr), value :: history
    end function
    integer(c_int) function c_history_destroy(history) bind(c, name="kola_history_destroy")
      import
      type(c_ptr) :: history
    end function
    integer(c_size_t) function c_strlen(string) bind(c, name="strlen")
      import
      type(c_ptr), value :: string
    end function
  end interface
