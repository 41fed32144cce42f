! Kola for Fortran 2008: the calls of kola/interop/c.h, with Fortran's arrays and strings. Link kola::fortran.
!
! Indices count from 1 unless `base` is 0. Every call takes an optional `stat`, which gets one of the codes below.
! Without it, a failure prints its reason and stops the program, as does a solve that does not converge.
module kola
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private

  public :: kola_initialize, kola_finalize, kola_last_error, kola_version, kola_backend, kola_device_count
  public :: kola_context_create, kola_context_destroy
  public :: kola_matrix_create_csr, kola_matrix_create_coo, kola_matrix_update_values, kola_matrix_set_coordinates
  public :: kola_matrix_set_gradient, kola_matrix_set_curl
  public :: kola_matrix_set_near_nullspace, kola_matrix_set_nullspace, kola_matrix_set_fields
  public :: kola_matrix_set_second_field
  public :: kola_matrix_multiply, kola_matrix_multiply_transposed, kola_matrix_destroy
  public :: kola_solver_create, kola_solver_set, kola_solver_get, kola_solver_setup, kola_solver_refresh
  public :: kola_solver_solve, kola_solver_solve_transposed, kola_solver_report, kola_solver_free_motion
  public :: kola_solver_solve_many, kola_solver_modes, kola_solver_destroy
  public :: kola_history_create, kola_history_clear, kola_history_destroy

  integer, parameter, public :: KOLA_SUCCESS = 0, KOLA_NOT_CONVERGED = 1, KOLA_INPUT_ERROR = 2, KOLA_USAGE_ERROR = 3, &
    KOLA_OPTION_ERROR = 4, KOLA_SETUP_ERROR = 5, KOLA_DEVICE_ERROR = 6, KOLA_OUT_OF_MEMORY = 7, KOLA_OTHER_ERROR = 8
  integer, parameter, public :: KOLA_CONVERGED = 100, KOLA_ITERATION_LIMIT = 101, KOLA_STAGNATED = 102, &
    KOLA_BREAKDOWN = 103, KOLA_INDEFINITE = 104, KOLA_NOT_FINITE = 105
  integer, parameter, public :: KOLA_DOUBLE = 1, KOLA_FLOAT = 2, KOLA_COMPLEX = 3
  integer, parameter, public :: KOLA_UPPER = 2, KOLA_LOWER = 4
  integer, parameter :: KOLA_INT32 = 4, KOLA_INT64 = 5, KOLA_ONE_BASED = 1

  type, public :: kola_context
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: kola_matrix
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: kola_solver
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: kola_history
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: kola_report
    integer :: verdict = 0, iterations = 0
    real(c_double) :: residual = 0, relative_residual = 0, setup_seconds = 0, solve_seconds = 0
    character(:), allocatable :: solver, preconditioner, upkeep, text, cause
    integer(c_int64_t) :: free_row = -1
    logical :: has_free_motion = .false.
  end type

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: size = 0
    integer(c_int) :: type = 0
  end type

  type, bind(c) :: c_report
    integer(c_int) :: verdict, iterations
    real(c_double) :: residual, relative_residual, initial_relative_residual, setup_seconds, solve_seconds
    integer(c_int64_t) :: peak_bytes
    type(c_ptr) :: relative_residuals, solver, preconditioner, upkeep, text, cause
    integer(c_int64_t) :: free_row
    integer(c_int) :: has_free_motion
  end type

  include "kola_bindings.inc"

contains

  !> `device` counts the GPUs from 0.
  subroutine kola_initialize(device, stat)
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    call conclude(c_initialize(value_or(device, -1)), stat)
  end subroutine

  subroutine kola_finalize(stat)
    integer, intent(out), optional :: stat
    call conclude(c_finalize(), stat)
  end subroutine

  function kola_last_error() result(text)
    character(:), allocatable :: text
    text = from_c(c_last_error())
  end function

  function kola_version() result(text)
    character(:), allocatable :: text
    text = from_c(c_version())
  end function

  function kola_backend() result(text)
    character(:), allocatable :: text
    text = from_c(c_backend())
  end function

  subroutine kola_device_count(count, stat)
    integer, intent(out) :: count
    integer, intent(out), optional :: stat
    integer(c_int) :: found
    found = 0
    call conclude(c_device_count(found), stat)
    count = found
  end subroutine

  !> `communicator` is an integer of the mpi module, or the MPI_VAL of mpi_f08's. `stream` is a cudaStream_t.
  subroutine kola_context_create(context, communicator, stream, stat)
    type(kola_context), intent(out) :: context
    integer, intent(in), optional :: communicator
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    type(c_ptr) :: queue
    queue = c_null_ptr
    if (present(stream)) queue = stream
    if (present(communicator)) then
      call conclude(c_context_create_mpi(context%handle, queue, int(communicator, c_int)), stat)
    else
      call conclude(c_context_create(context%handle, queue), stat)
    end if
  end subroutine

  subroutine kola_context_destroy(context, stat)
    type(kola_context), intent(inout) :: context
    integer, intent(out), optional :: stat
    call conclude(c_context_destroy(context%handle), stat)
  end subroutine

  !> `triangle` is KOLA_UPPER or KOLA_LOWER, if the input holds only that.
  subroutine kola_matrix_create_csr(matrix, context, local_m, local_n, offsets, columns, values, triangle, base, stat)
    type(kola_matrix), intent(out) :: matrix
    type(kola_context), intent(in) :: context
    integer, intent(in) :: local_m, local_n
    class(*), intent(in), target :: offsets(:), columns(:), values(:)
    integer, intent(in), optional :: triangle, base
    integer, intent(out), optional :: stat
    call conclude(c_matrix_create_csr(matrix%handle, context%handle, int(local_m, c_int64_t), int(local_n, c_int64_t), &
                                      array(offsets), array(columns), array(values), flags(triangle, base)), stat)
  end subroutine

  subroutine kola_matrix_create_coo(matrix, context, local_m, local_n, rows, columns, values, triangle, base, stat)
    type(kola_matrix), intent(out) :: matrix
    type(kola_context), intent(in) :: context
    integer, intent(in) :: local_m, local_n
    class(*), intent(in), target :: rows(:), columns(:), values(:)
    integer, intent(in), optional :: triangle, base
    integer, intent(out), optional :: stat
    call conclude(c_matrix_create_coo(matrix%handle, context%handle, int(local_m, c_int64_t), int(local_n, c_int64_t), &
                                      array(rows), array(columns), array(values), flags(triangle, base)), stat)
  end subroutine

  subroutine kola_matrix_update_values(matrix, values, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: values(:)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_update_values(matrix%handle, array(values)), stat)
  end subroutine

  !> One column for each node.
  subroutine kola_matrix_set_coordinates(matrix, coordinates, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: coordinates(:, :)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_coordinates(matrix%handle, size(coordinates, 1, c_int), table(coordinates)), stat)
  end subroutine

  !> The coordinates have one column for each column of the gradient, here and in the next.
  subroutine kola_matrix_set_gradient(matrix, gradient, coordinates, stat)
    type(kola_matrix), intent(in) :: matrix, gradient
    class(*), intent(in), target :: coordinates(:, :)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_gradient(matrix%handle, gradient%handle, size(coordinates, 1, c_int), &
                                        table(coordinates)), stat)
  end subroutine

  subroutine kola_matrix_set_curl(matrix, curl, gradient, coordinates, stat)
    type(kola_matrix), intent(in) :: matrix, curl, gradient
    class(*), intent(in), target :: coordinates(:, :)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_curl(matrix%handle, curl%handle, gradient%handle, table(coordinates)), stat)
  end subroutine

  !> One column for each vector.
  subroutine kola_matrix_set_near_nullspace(matrix, vectors, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: vectors(:, :)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_near_nullspace(matrix%handle, size(vectors, 2, c_int), table(vectors)), stat)
  end subroutine

  subroutine kola_matrix_set_nullspace(matrix, vectors, left_vectors, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: vectors(:, :)
    class(*), intent(in), target, optional :: left_vectors(:, :)
    integer, intent(out), optional :: stat
    type(c_array) :: left
    left = c_array()
    if (present(left_vectors)) left = table(left_vectors)
    call conclude(c_matrix_set_nullspace(matrix%handle, size(vectors, 2, c_int), table(vectors), left), stat)
  end subroutine

  !> Fields count from 0, whatever the `base`.
  subroutine kola_matrix_set_fields(matrix, fields, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: fields(:)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_fields(matrix%handle, array(fields)), stat)
  end subroutine

  !> The rows count among this rank's own, from the `base` that the matrix was made with.
  subroutine kola_matrix_set_second_field(matrix, rows, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(in), target :: rows(:)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_set_second_field(matrix%handle, array(rows)), stat)
  end subroutine

  subroutine kola_matrix_multiply(matrix, y, x, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(inout), target :: y(:)
    class(*), intent(in), target :: x(:)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_multiply(matrix%handle, array(y), array(x)), stat)
  end subroutine

  subroutine kola_matrix_multiply_transposed(matrix, y, x, stat)
    type(kola_matrix), intent(in) :: matrix
    class(*), intent(inout), target :: y(:)
    class(*), intent(in), target :: x(:)
    integer, intent(out), optional :: stat
    call conclude(c_matrix_multiply_transposed(matrix%handle, array(y), array(x)), stat)
  end subroutine

  subroutine kola_matrix_destroy(matrix, stat)
    type(kola_matrix), intent(inout) :: matrix
    integer, intent(out), optional :: stat
    call conclude(c_matrix_destroy(matrix%handle), stat)
  end subroutine

  subroutine kola_solver_create(solver, matrix, stat)
    type(kola_solver), intent(out) :: solver
    type(kola_matrix), intent(in) :: matrix
    integer, intent(out), optional :: stat
    call conclude(c_solver_create(solver%handle, matrix%handle), stat)
  end subroutine

  subroutine kola_solver_set(solver, key, value, stat)
    type(kola_solver), intent(in) :: solver
    character(*), intent(in) :: key, value
    integer, intent(out), optional :: stat
    call conclude(c_solver_set(solver%handle, trim(adjustl(key))//c_null_char, trim(adjustl(value))//c_null_char), stat)
  end subroutine

  !> `value` is empty after a failure.
  subroutine kola_solver_get(solver, key, value, stat)
    type(kola_solver), intent(in) :: solver
    character(*), intent(in) :: key
    character(:), allocatable, intent(out) :: value
    integer, intent(out), optional :: stat
    type(c_ptr) :: text
    integer(c_int) :: status
    status = c_solver_get(solver%handle, trim(adjustl(key))//c_null_char, text)
    call conclude(status, stat)
    value = ""
    if (status == KOLA_SUCCESS) value = from_c(text)
  end subroutine

  subroutine kola_solver_setup(solver, stat)
    type(kola_solver), intent(in) :: solver
    integer, intent(out), optional :: stat
    call conclude(c_solver_setup(solver%handle), stat)
  end subroutine

  subroutine kola_solver_refresh(solver, stat)
    type(kola_solver), intent(in) :: solver
    integer, intent(out), optional :: stat
    call conclude(c_solver_refresh(solver%handle), stat)
  end subroutine

  subroutine kola_solver_solve(solver, x, b, history, stat)
    type(kola_solver), intent(in) :: solver
    class(*), intent(inout), target :: x(:)
    class(*), intent(in), target :: b(:)
    type(kola_history), intent(in), optional :: history
    integer, intent(out), optional :: stat
    if (present(history)) then
      call conclude(c_solver_solve_with_history(solver%handle, array(x), array(b), history%handle), stat)
    else
      call conclude(c_solver_solve(solver%handle, array(x), array(b)), stat)
    end if
  end subroutine

  subroutine kola_solver_solve_transposed(solver, x, b, stat)
    type(kola_solver), intent(in) :: solver
    class(*), intent(inout), target :: x(:)
    class(*), intent(in), target :: b(:)
    integer, intent(out), optional :: stat
    call conclude(c_solver_solve_transposed(solver%handle, array(x), array(b)), stat)
  end subroutine

  !> One column for each right-hand side.
  subroutine kola_solver_solve_many(solver, x, b, stat)
    type(kola_solver), intent(in) :: solver
    class(*), intent(inout), target :: x(:, :)
    class(*), intent(in), target :: b(:, :)
    integer, intent(out), optional :: stat
    call conclude(c_solver_solve_many(solver%handle, size(b, 2, c_int), table(x), table(b)), stat)
  end subroutine

  !> Finds as many as there is room for in `eigenvalues`, with a column of `vectors` for each.
  subroutine kola_solver_modes(solver, eigenvalues, vectors, mass, shift, residuals, stat)
    type(kola_solver), intent(in) :: solver
    real(c_double), intent(inout), target :: eigenvalues(:)
    class(*), intent(inout), target :: vectors(:, :)
    type(kola_matrix), intent(in), optional :: mass
    real(c_double), intent(in), target, optional :: shift
    real(c_double), intent(inout), target, optional :: residuals(:)
    integer, intent(out), optional :: stat
    type(c_ptr) :: of_mass, of_shift
    type(c_array) :: of_residuals
    of_mass = c_null_ptr
    of_shift = c_null_ptr
    of_residuals = c_array()
    if (present(mass)) of_mass = mass%handle
    if (present(shift)) of_shift = c_loc(shift)
    if (present(residuals)) of_residuals = array(residuals)
    call conclude(c_solver_modes(solver%handle, of_mass, size(eigenvalues, kind=c_int), of_shift, array(eigenvalues), &
                                 table(vectors), of_residuals), stat)
  end subroutine

  !> `column` picks one of several right-hand sides, from 1.
  subroutine kola_solver_report(solver, report, stat, column)
    type(kola_solver), intent(in) :: solver
    type(kola_report), intent(out) :: report
    integer, intent(out), optional :: stat
    integer, intent(in), optional :: column
    type(c_report) :: raw
    integer(c_int) :: status
    if (present(column)) then
      status = c_solver_report_of(solver%handle, int(column - 1, c_int), raw, c_sizeof(raw))
    else
      status = c_solver_report(solver%handle, raw, c_sizeof(raw))
    end if
    call conclude(status, stat)
    if (status /= KOLA_SUCCESS) return
    report = kola_report(raw%verdict, raw%iterations, raw%residual, raw%relative_residual, raw%setup_seconds, &
                         raw%solve_seconds)
    report%solver = from_c(raw%solver)
    report%preconditioner = from_c(raw%preconditioner)
    report%upkeep = from_c(raw%upkeep)
    report%text = from_c(raw%text)
    report%cause = from_c(raw%cause)
    report%free_row = raw%free_row
    report%has_free_motion = raw%has_free_motion /= 0
  end subroutine

  subroutine kola_solver_free_motion(solver, motion, stat)
    type(kola_solver), intent(in) :: solver
    class(*), intent(inout), target :: motion(:)
    integer, intent(out), optional :: stat
    call conclude(c_solver_free_motion(solver%handle, array(motion)), stat)
  end subroutine

  subroutine kola_solver_destroy(solver, stat)
    type(kola_solver), intent(inout) :: solver
    integer, intent(out), optional :: stat
    call conclude(c_solver_destroy(solver%handle), stat)
  end subroutine

  !> `scalar` is KOLA_DOUBLE unless given.
  subroutine kola_history_create(history, depth, scalar, stat)
    type(kola_history), intent(out) :: history
    integer, intent(in) :: depth
    integer, intent(in), optional :: scalar
    integer, intent(out), optional :: stat
    call conclude(c_history_create(history%handle, value_or(scalar, KOLA_DOUBLE), int(depth, c_int)), stat)
  end subroutine

  subroutine kola_history_clear(history, stat)
    type(kola_history), intent(in) :: history
    integer, intent(out), optional :: stat
    call conclude(c_history_clear(history%handle), stat)
  end subroutine

  subroutine kola_history_destroy(history, stat)
    type(kola_history), intent(inout) :: history
    integer, intent(out), optional :: stat
    call conclude(c_history_destroy(history%handle), stat)
  end subroutine

  include "kola_arguments.inc"

end module
