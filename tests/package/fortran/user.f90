program user
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use kola
  implicit none
  type(kola_context) :: context
  type(kola_matrix) :: matrix, free_bar, wide, refused
  type(kola_solver) :: solver
  type(kola_history) :: history
  type(kola_report) :: report
  real(real64) :: values(5) = [2, -1, 2, -1, 2], b(3) = [0, 0, 4], x(3) = 0, spread_out(6) = 0, ones(2, 1) = 1
  real(real64) :: loads(3, 3), columns(3, 3) = 0, eigenvalues(3) = 0
  character(20) :: padded = "gmres"
  character(:), allocatable :: setting
  integer :: stat, devices, rows(2) = [3, 4]

  call kola_device_count(devices)
  call expect(devices >= 1, "the number of devices")
  call expect(index(kola_version(), ".") > 1, "the version")
  call kola_initialize()
  call kola_context_create(context)
  call kola_matrix_create_csr(matrix, context, 3, 3, [1_int64, 3_int64, 5_int64, 6_int64], [1, 2, 2, 3, 3], values, &
                              triangle=KOLA_UPPER)
  call kola_matrix_set_coordinates(matrix, reshape([0.0_real64, 1.0_real64, 2.0_real64], [1, 3]))
  call kola_matrix_set_fields(matrix, [0, 0], stat)
  call expect(stat == KOLA_INPUT_ERROR, "too few fields")
  call kola_matrix_set_fields(matrix, [0, 0, 0])
  call kola_solver_create(solver, matrix)
  call kola_solver_set(solver, "solver", padded)
  call kola_solver_get(solver, "solver", setting)
  call expect(setting == "gmres" .and. len(setting) == 5, "an option's value")
  call kola_solver_get(solver, "restart", setting, stat)
  call expect(stat == KOLA_OPTION_ERROR .and. len(setting) == 0, "an unknown key")
  call kola_history_create(history, 3)
  call kola_solver_solve(solver, x, b, history)
  call kola_solver_report(solver, report)
  print "(a)", report%text
  call expect(report%solver == "gmres" .and. all(abs(x - [1, 2, 3]) < 1e-7), "the solution")
  call expect(report%verdict == KOLA_CONVERGED, "the verdict")

  loads = reshape([b, 2 * b, 0 * b], [3, 3])
  call kola_solver_solve_many(solver, columns, loads)
  call kola_solver_report(solver, report, column=3)
  call expect(all(abs(columns(:, 2) - [2, 4, 6]) < 1e-7) .and. report%iterations == 0, "several right-hand sides")
  call kola_solver_modes(solver, eigenvalues, columns)
  call expect(all(abs(eigenvalues - 2 - [-1, 0, 1] * sqrt(2.0_real64)) < 1e-10), "the eigenvalues")

  call kola_matrix_update_values(matrix, 2 * values)
  call kola_solver_solve(solver, x, b, history)
  call kola_solver_report(solver, report)
  call expect(report%iterations == 0 .and. all(abs(2 * x - [1, 2, 3]) < 1e-7), "the projected guess")

  call kola_solver_solve(solver, spread_out(::2), b, stat=stat)
  call expect(stat == KOLA_USAGE_ERROR .and. index(kola_last_error(), "contiguous") > 0, "an array with gaps")
  call kola_matrix_create_coo(refused, context, 2, 2, [1, 2], [1, 3], values(:2), stat=stat)
  call expect(stat == KOLA_INPUT_ERROR .and. index(kola_last_error(), "column 3") > 0, "counting from 1")
  call kola_solver_destroy(solver)

  call kola_matrix_set_second_field(matrix, rows(:1))
  call kola_matrix_set_second_field(matrix, rows, stat)
  call expect(stat == KOLA_INPUT_ERROR .and. index(kola_last_error(), "row 4") > 0, "the second field")
  call kola_matrix_set_second_field(matrix, rows(:0))

  call kola_matrix_create_coo(wide, context, 2, 3, [1, 2], [3, 1], values(:2))
  call kola_matrix_multiply_transposed(wide, x, [1.0_real64, 5.0_real64])
  call expect(all(abs(x - [-5, 0, 2]) < 1e-7), "the transposed product")
  call kola_matrix_destroy(wide)
  x = 0

  call kola_matrix_create_coo(free_bar, context, 2, 2, [0, 0, 1], [0, 1, 1], [1.0_real64, -1.0_real64, 1.0_real64], &
                              triangle=KOLA_UPPER, base=0)
  call kola_matrix_set_nullspace(free_bar, ones)
  call kola_solver_create(solver, free_bar)
  call kola_solver_solve(solver, x(:2), b(2:))
  call expect(all(abs(x(:2) - [-1, 1]) < 1e-7), "the null space")
  x = 0
  call kola_solver_solve_transposed(solver, x(:2), b(2:))
  call expect(all(abs(x(:2) - [-1, 1]) < 1e-7), "the transposed solve")

  call kola_matrix_set_nullspace(free_bar, ones(:, :0))
  call kola_solver_solve(solver, x(:2), b(2:), stat=stat)
  call kola_solver_report(solver, report)
  call expect(stat == KOLA_NOT_CONVERGED .and. report%cause == "singular" .and. report%free_row == 0, "the cause")
  call expect(report%has_free_motion, "that there is a free motion")
  call kola_solver_free_motion(solver, x(:2))
  call expect(all(abs(x(:2) - 1) < 1e-7), "the free motion")
  call kola_solver_set(solver, "time_limit", "0")
  call kola_solver_solve(solver, x(:2), [1.0_real64, -1.0_real64], stat=stat)
  call kola_solver_report(solver, report)
  call expect(report%verdict == KOLA_ITERATION_LIMIT .and. report%cause == "time_limit", "the time limit")

  call solve_on_a_triangle()

  call kola_history_destroy(history)
  call kola_solver_destroy(solver)
  call kola_matrix_destroy(free_bar)
  call kola_matrix_destroy(matrix)
  call kola_context_destroy(context)
  call kola_finalize()

contains

  subroutine solve_on_a_triangle()
    type(kola_matrix) :: gradient, curl, face
    type(kola_solver) :: own
    real(real64) :: corners(3, 3) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0], [3, 3]), flux(1) = 0
    call kola_matrix_create_csr(gradient, context, 3, 3, [1, 3, 5, 7], [1, 2, 2, 3, 3, 1], &
                                real([-1, 1, -1, 1, -1, 1], real64))
    call kola_matrix_create_csr(curl, context, 1, 3, [1, 4], [1, 2, 3], real([1, 1, 1], real64))
    call kola_matrix_create_csr(face, context, 1, 1, [1, 2], [1], [2.0_real64])
    call kola_matrix_set_gradient(matrix, gradient, corners(:, :2), stat)
    call expect(stat == KOLA_INPUT_ERROR, "too few vertices")
    call kola_matrix_set_gradient(matrix, gradient, corners)
    call kola_matrix_set_curl(face, curl, gradient, corners)
    call kola_solver_create(own, face)
    call kola_solver_set(own, "preconditioner", "auxiliary")
    call kola_solver_solve(own, flux, [6.0_real64])
    call expect(abs(flux(1) - 3) < 1e-7, "the flux through a face")
    call kola_solver_destroy(own)
    call kola_matrix_destroy(face)
    call kola_matrix_destroy(curl)
    call kola_matrix_destroy(gradient)
  end subroutine

  subroutine expect(holds, subject)
    logical, intent(in) :: holds
    character(*), intent(in) :: subject
    if (holds) return
    print "(4a)", "wrong: ", subject, ". ", kola_last_error()
    error stop
  end subroutine

end program
