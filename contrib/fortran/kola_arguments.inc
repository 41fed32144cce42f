! Turns the arguments of kola.f90 into those of C, and back.

  subroutine conclude(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    if (present(stat)) then
      stat = status
    else if (status /= KOLA_SUCCESS) then
      write (error_unit, "(a)") kola_last_error()
      error stop
    end if
  end subroutine

  integer(c_int) function value_or(given, default)
    integer, intent(in), optional :: given
    integer, intent(in) :: default
    value_or = int(default, c_int)
    if (present(given)) value_or = int(given, c_int)
  end function

  !> A base other than 0 or 1 becomes a flag that Kola refuses.
  integer(c_int) function flags(triangle, base)
    integer, intent(in), optional :: triangle, base
    flags = -1
    if (any(value_or(base, 1) == [0, 1])) flags = ior(value_or(triangle, 0), KOLA_ONE_BASED * value_or(base, 1))
  end function

  !> An array with gaps, or of another type, keeps the type 0, for which Kola has a message.
  type(c_array) function array(items)
    class(*), intent(in), target :: items(:)
    array = c_array(c_null_ptr, size(items, kind=c_int64_t), type_of(items))
    if (size(items) == 0) return
    array%data = address(items(1))
    if (distance(items(1), items(size(items))) /= (array%size - 1) * (storage_size(items) / 8)) array%type = 0
  end function

  type(c_array) function table(items)
    class(*), intent(in), target :: items(:, :)
    table = c_array(c_null_ptr, size(items, kind=c_int64_t), KOLA_DOUBLE)
    if (size(items) == 0) return
    table%data = address(items(1, 1))
    table%type = type_of(items(:, 1))
    if (distance(items(1, 1), items(size(items, 1), size(items, 2))) /= (table%size - 1) * (storage_size(items) / 8)) &
      table%type = 0
  end function

  integer(c_int) function type_of(items)
    class(*), intent(in) :: items(:)
    select type (items)
    type is (real(c_double));            type_of = KOLA_DOUBLE
    type is (real(c_float));             type_of = KOLA_FLOAT
    type is (complex(c_double_complex)); type_of = KOLA_COMPLEX
    type is (integer(c_int32_t));        type_of = KOLA_INT32
    type is (integer(c_int64_t));        type_of = KOLA_INT64
    class default;                       type_of = 0
    end select
  end function

  type(c_ptr) function address(item)
    class(*), intent(in), target :: item
    select type (item)
    type is (real(c_double));            address = c_loc(item)
    type is (real(c_float));             address = c_loc(item)
    type is (complex(c_double_complex)); address = c_loc(item)
    type is (integer(c_int32_t));        address = c_loc(item)
    type is (integer(c_int64_t));        address = c_loc(item)
    class default;                       address = c_null_ptr
    end select
  end function

  !> In bytes.
  integer(c_intptr_t) function distance(first, last)
    class(*), intent(in), target :: first, last
    distance = transfer(address(last), 0_c_intptr_t) - transfer(address(first), 0_c_intptr_t)
  end function

  function from_c(string) result(text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(string, letters, [c_strlen(string)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function
