// Kola for C99, and for any code without Kokkos or with a Kokkos of its own. Link kola::c.
//
// A call that fails leaves its reason in kola_last_error(), and its handles as they were, except that a solver whose
// setup or refresh fails has lost the old setup. Calls wait for their work unless they say otherwise, and keep none of
// the caller's arrays.
// One thread at a time may use a context and what was made on it.
// On several ranks, calls that take a matrix or a solver are collective, and bad input on one rank fails on all.
//
// Later versions only add: functions, constants, flags, and members at the end of kola_report.
#ifndef KOLA_INTEROP_C_H
#define KOLA_INTEROP_C_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C

/// What a call returns.
typedef int kola_status;
enum {
  KOLA_SUCCESS = 0,
  KOLA_NOT_CONVERGED = 1,  ///< The solve ran. x is finite, and the report says why it ended.
  KOLA_INPUT_ERROR = 2,    ///< The data describes no valid matrix or vector.
  KOLA_USAGE_ERROR = 3,    ///< A null or dead handle, an array of the wrong size or type, or a call out of turn.
  KOLA_OPTION_ERROR = 4,   ///< An unknown key, or a value outside its range.
  KOLA_SETUP_ERROR = 5,    ///< The preconditioner that was named does not exist for this matrix.
  KOLA_DEVICE_ERROR = 6,
  KOLA_OUT_OF_MEMORY = 7,
  KOLA_OTHER_ERROR = 8,
  KOLA_CALLBACK_ERROR = 9  ///< A function of the caller's returned other than 0. On several ranks all must, or none.
};

/// The cause of this thread's latest failure, or "". Rows, columns and offsets count as the matrix's input did.
const char* kola_last_error(void);

// ---- Arrays

typedef int kola_type;
enum {
  KOLA_DOUBLE = 1,
  KOLA_FLOAT = 2,
  KOLA_COMPLEX = 3,  ///< Pairs of doubles, such as `double _Complex`.
  KOLA_INT32 = 4,
  KOLA_INT64 = 5
};

/// `size` contiguous items, on the host or the device. Kola writes only to those that a call names as its result.
typedef struct kola_array {
  const void* data;
  int64_t size;
  kola_type type;
} kola_array;

static inline kola_array kola_array_of(kola_type type, const void* data, int64_t size) {
  const kola_array array = {data, size, type};
  return array;
}

static inline kola_array kola_doubles(const double* data, int64_t n) { return kola_array_of(KOLA_DOUBLE, data, n); }
static inline kola_array kola_floats(const float* data, int64_t n) { return kola_array_of(KOLA_FLOAT, data, n); }
static inline kola_array kola_complexes(const void* data, int64_t n) { return kola_array_of(KOLA_COMPLEX, data, n); }
static inline kola_array kola_int32s(const int32_t* data, int64_t n) { return kola_array_of(KOLA_INT32, data, n); }
static inline kola_array kola_int64s(const int64_t* data, int64_t n) { return kola_array_of(KOLA_INT64, data, n); }

// ---- The library

enum { KOLA_DEFAULT_DEVICE = -1 };

/// Starts Kola on the GPU with that number. A Kokkos that Kola shares with the program, and that is running, is left
/// as it is, here and by kola_finalize. Calls nest, and only the first chooses the device.
kola_status kola_initialize(int device);

/// Undoes one kola_initialize. The last is refused while any handle lives. Kokkos cannot start again after it.
kola_status kola_finalize(void);

/// These three may precede kola_initialize.
const char* kola_version(void);
const char* kola_backend(void);             ///< "cuda", "openmp" or "cpu".
kola_status kola_device_count(int* count);  ///< The GPUs that this process sees, or 1 on a host back end.

// ---- Handles

/// A `create` call sets its handle, to null if it fails. A `destroy` call sets it to null, and does nothing if it is
/// null already. Handles share what they were made from, so they may be destroyed in any order. No handle is
/// ever given out twice, so a copy of a destroyed one is refused.
typedef struct kola_context kola_context;
typedef struct kola_matrix kola_matrix;
typedef struct kola_solver kola_solver;
typedef struct kola_history kola_history;

// ---- Contexts

/// For this process alone. All work runs on `stream`, a `cudaStream_t` that must outlive what is made on the context,
/// or null for the default.
kola_status kola_context_create(kola_context** context, void* stream);

/// For the ranks of `MPI_Comm_c2f(comm)`, which is also what Fortran calls a communicator. Collective.
kola_status kola_context_create_mpi(kola_context** context, void* stream, int communicator);

/// So many bytes of host memory, to or from that rank.
typedef struct kola_message {
  void* data;
  int bytes;
  int rank;
} kola_message;

/// Ranks that the caller connects, as through another MPI than Kola's. Its functions return 0 once they are done.
typedef struct kola_transport {
  int rank;
  int size;
  int rank_on_node;  ///< Among the ranks of this machine.
  void* user;        ///< Must outlive what is made on the context.

  /// Writes every rank's `bytes` to `all`, in the order of the ranks, as `MPI_Allgather` does.
  int (*gather)(void* user, const void* own, void* all, int bytes);

  /// Sends and receives all these at once. A rank may name itself, and messages between two ranks keep their order.
  int (*exchange)(void* user, const kola_message* sends, int send_count, const kola_message* receives,
                  int receive_count);
} kola_transport;

/// For the ranks of a transport, also in a Kola that was built without MPI. Collective.
kola_status kola_context_create_transport(kola_context** context, void* stream, kola_transport transport);

/// Copies between two arrays of one type and size, each on the host or the device.
kola_status kola_context_copy(kola_context* context, kola_array to, kola_array from);

/// Has the context's later work wait for what is queued on the stream of `other` by now. It does not wait itself.
kola_status kola_context_follow(kola_context* context, kola_context* other);

/// Waits for what is queued on the context's stream.
kola_status kola_context_wait(kola_context* context);

/// Frees the scratch memory that the context keeps for the next setup.
kola_status kola_context_release_memory(kola_context* context);

kola_status kola_context_destroy(kola_context** context);

// ---- Matrices

/// Flags, to join with `|`. With none, the input is a whole matrix that counts from 0.
enum {
  KOLA_ONE_BASED = 1,  ///< Rows, columns and offsets count from 1.
  KOLA_UPPER = 2,      ///< The input is this triangle, and the other is its conjugate transpose.
  KOLA_LOWER = 4
};

/// Copies a matrix from compressed rows, whose entries may come in any order. Duplicates are summed. The type of
/// `values` becomes the matrix's scalar.
///
/// `local_m` and `local_n` are this rank's shares of the rows and columns, which follow those of the ranks before it;
/// on one rank, the matrix's size. It gives its own rows, with offsets into its own arrays and global column numbers.
kola_status kola_matrix_create_csr(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                   kola_array offsets, kola_array columns, kola_array values, int flags);

/// The same from a row, a column and a value for each entry. Any rank may give any entry.
kola_status kola_matrix_create_coo(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                   kola_array rows, kola_array columns, kola_array values, int flags);

/// Writes a product to `y`, and returns 0. Both arrays lie on the device, and the work belongs on the context's stream.
/// It may call Kola, but must leave the solver that calls it alone.
typedef int (*kola_product_function)(void* user, kola_array y, kola_array x);

/// A matrix that is known only by its products, such as a matrix-free operator or a caller's preconditioner. It takes
/// no values and no hints but a null space. `multiply_transposed` may be null. `user` must outlive it and its solvers.
kola_status kola_matrix_create_callback(kola_matrix** matrix, kola_context* context, int64_t local_m, int64_t local_n,
                                        kola_type scalar, kola_product_function multiply,
                                        kola_product_function multiply_transposed, void* user);

/// Takes new values, in the order and number of the first. Solvers notice, and do what their option `upkeep` says.
kola_status kola_matrix_update_values(kola_matrix* matrix, kola_array values);

/// Gives multigrid the positions of this rank's nodes: `dimension` doubles for each node, or for each row.
/// Like a near-nullspace, which they replace, they take effect at the next kola_solver_setup.
kola_status kola_matrix_set_coordinates(kola_matrix* matrix, int dimension, kola_array coordinates);

/// Gives multigrid up to 12 vectors, one after another, that the matrix nearly annihilates. None clears them.
kola_status kola_matrix_set_near_nullspace(kola_matrix* matrix, int count, kola_array vectors);

/// Declares `count` vectors with A v = 0, one after another, which solves project out of b and x. `left_vectors`
/// are those of the adjoint, or empty if they are the same. None clears them.
kola_status kola_matrix_set_nullspace(kola_matrix* matrix, int count, kola_array vectors, kola_array left_vectors);

/// Gives each of this rank's rows its displacement component or its physical field, as a number from 0 to 255, also
/// under KOLA_ONE_BASED. They take effect at the next kola_solver_setup. An array that is empty on all ranks clears
/// them.
kola_status kola_matrix_set_fields(kola_matrix* matrix, kola_array fields);

/// Names the rows of a saddle point's second field, such as the pressures, by their places among this rank's own. They
/// count from 1 if the matrix was made with KOLA_ONE_BASED, and take effect at the next kola_solver_setup. An array
/// that is empty on all ranks clears them, and the field is then found from the diagonal.
kola_status kola_matrix_set_second_field(kola_matrix* matrix, kola_array rows);

/// Declares the unknowns as edge elements of the lowest order. `gradient` has a row for each, with the difference
/// between its two ends, and `coordinates` has `dimension` doubles for each of this rank's columns of that. Hints that
/// are matrices have the matrix's scalar and context. They are copied, and take effect at the next kola_solver_setup.
kola_status kola_matrix_set_gradient(kola_matrix* matrix, kola_matrix* gradient, int dimension, kola_array coordinates);

/// Likewise for face elements in three dimensions. `curl` has a row for each, and a column for each row of `gradient`.
kola_status kola_matrix_set_curl(kola_matrix* matrix, kola_matrix* curl, kola_matrix* gradient, kola_array coordinates);

/// The same two for any order. An interpolation takes nodal vector fields, whose components take turns, to the edges'
/// or the faces' unknowns.
kola_status kola_matrix_set_edge_interpolation(kola_matrix* matrix, kola_matrix* gradient, int dimension,
                                               kola_matrix* to_edges);
kola_status kola_matrix_set_face_interpolation(kola_matrix* matrix, kola_matrix* curl, kola_matrix* to_faces,
                                               kola_matrix* to_edges);

/// Writes A x to `y`, or Aᵀ x, not conjugated.
kola_status kola_matrix_multiply(kola_matrix* matrix, kola_array y, kola_array x);
kola_status kola_matrix_multiply_transposed(kola_matrix* matrix, kola_array y, kola_array x);

/// As kola_matrix_multiply, but if both arrays lie on the device, it only queues the work on the context's stream.
kola_status kola_matrix_enqueue_multiply(kola_matrix* matrix, kola_array y, kola_array x);

kola_status kola_matrix_destroy(kola_matrix** matrix);

// ---- Solvers

/// A solver with the default options, which is not set up yet.
kola_status kola_solver_create(kola_solver** solver, kola_matrix* matrix);

/// Sets an option, as in ("preconditioner", "amg"), alike on all ranks. The setup survives a change of rtol, atol,
/// reference, max_iterations, time_limit, patience or graphs. After any other change, the next solve sets up anew.
kola_status kola_solver_set(kola_solver* solver, const char* key, const char* value);

/// An option's value, as text that lasts until the next such call on this solver.
kola_status kola_solver_get(kola_solver* solver, const char* key, const char** value);

/// Has solves multiply by `preconditioner`, an approximate inverse on the same context, in place of one of Kola's. Null
/// undoes that. The next solve sets up anew. A callback matrix has no preconditioner but this.
kola_status kola_solver_set_preconditioner(kola_solver* solver, kola_matrix* preconditioner);

/// Hears of each iteration, with the method's estimate of the relative residual, and returns 0.
typedef int (*kola_monitor_function)(void* user, int iteration, double relative_residual);

/// Null removes it.
kola_status kola_solver_set_monitor(kola_solver* solver, kola_monitor_function monitor, void* user);

/// Returns other than 0 to end a setup or a solve as if its time_limit had passed.
typedef int (*kola_stop_function)(void* user);

/// It is asked on the calling thread, at most ten times a second. Set one on every rank, or on none. Null removes it.
kola_status kola_solver_set_stop(kola_solver* solver, kola_stop_function should_stop, void* user);

/// Discards the old setup, and sets up from nothing. A solve does so by itself if there is no setup.
kola_status kola_solver_setup(kola_solver* solver);

/// Redoes the numeric part of the setup for the matrix's current values.
kola_status kola_solver_refresh(kola_solver* solver);

/// Solves A x = b from the guess in `x`, and writes the result there. Arrays on the device are used in place.
kola_status kola_solver_solve(kola_solver* solver, kola_array x, kola_array b);

/// The same for `count` right-hand sides, which lie one after another in `b`, as their solutions do in `x`. They share
/// each pass over the matrix. It returns KOLA_NOT_CONVERGED if any did not converge.
kola_status kola_solver_solve_many(kola_solver* solver, int count, kola_array x, kola_array b);

/// Finds the `count` lowest eigenpairs of A x = λ M x, or with a `shift` those nearest to it, under the solver's
/// options. Its setup is neither needed nor changed. A null `mass` is the identity. `eigenvalues` gets ascending
/// doubles, and `vectors` M-orthonormal vectors, one after another. `residuals` gets a double for each, unless it is
/// empty.
kola_status kola_solver_modes(kola_solver* solver, kola_matrix* mass, int count, const double* shift,
                              kola_array eigenvalues, kola_array vectors, kola_array residuals);

/// As kola_solver_solve, from a guess that is projected from `history`, which then remembers the solution.
kola_status kola_solver_solve_with_history(kola_solver* solver, kola_array x, kola_array b, kola_history* history);

/// Solves Aᵀx = b, not conjugated. It uses the same setup if A, without its Dirichlet rows, is symmetric or Hermitian.
/// Any other matrix gets a second one, which is then kept up likewise.
kola_status kola_solver_solve_transposed(kola_solver* solver, kola_array x, kola_array b);

/// A matrix whose product applies the solver's preconditioner once, for another code's method. It sets up if there is
/// no setup. It follows new values and refreshes, but not a setup that replaces this one.
kola_status kola_solver_preconditioner(kola_matrix** preconditioner, kola_solver* solver);

/// After a solve whose report has a free motion, writes that vector, which the matrix annihilates, to `motion`.
kola_status kola_solver_free_motion(kola_solver* solver, kola_array motion);

kola_status kola_solver_destroy(kola_solver** solver);

// ---- Solution histories

/// Room for the last `depth` solutions of one sequence of solves.
kola_status kola_history_create(kola_history** history, kola_type scalar, int depth);
kola_status kola_history_clear(kola_history* history);
kola_status kola_history_destroy(kola_history** history);

// ---- Reports

/// Verdicts: why a solve ended. None equals a kola_status.
enum {
  KOLA_CONVERGED = 100,
  KOLA_ITERATION_LIMIT = 101,
  KOLA_STAGNATED = 102,
  KOLA_BREAKDOWN = 103,
  KOLA_INDEFINITE = 104,
  KOLA_NOT_FINITE = 105
};

/// Its pointers last until the solver's next solve, or until it is destroyed.
typedef struct kola_report {
  int verdict;  ///< KOLA_CONVERGED, …
  int iterations;
  double residual;  ///< ‖b − Ax‖, recomputed.
  double relative_residual;
  double initial_relative_residual;
  double setup_seconds;
  double solve_seconds;
  int64_t peak_bytes;
  const double* relative_residuals;  ///< Before the first iteration and after each; estimates between the two ends.
  const char* solver;                ///< "cg", "gmres", …
  const char* preconditioner;        ///< "amg", "ic", …
  const char* upkeep;                ///< What the solve did to its preconditioner: "keep", "refresh" or "rebuild".
  const char* text;                  ///< A summary of a few lines, with what `auto` chose and why.

  /// Why it did not converge: "singular", "rounding", "diverged", "slow", "time_limit" or "unknown". Else "none".
  const char* cause;
  int64_t free_row;     ///< For "singular", a row that nothing holds, counted as the matrix's input was. Else -1.
  int has_free_motion;  ///< Whether kola_solver_free_motion has a vector.
} kola_report;

/// Describes the last solve that ran. `size` is `sizeof(kola_report)`, which tells the library the caller's version.
kola_status kola_solver_report(kola_solver* solver, kola_report* report, size_t size);

/// The same for one of several right-hand sides, counted from 0. The call above describes the first that did not
/// converge, or else the slowest.
kola_status kola_solver_report_of(kola_solver* solver, int index, kola_report* report, size_t size);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
