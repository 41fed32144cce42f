// The supernodal factorisations of cuDSS, on the context's stream. It allocates for itself, as version 1.0 fails on
// memory from the context's arena.
#include <array>
#include <kola/base/error.hpp>

#include "cuda/check.hpp"
#include "cuda/cudss_library.hpp"
#include "direct/device_solver.hpp"

namespace kola::detail {
namespace {

template <class Handle>
using OwnedByCudss = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

cudssMatrixType_t matrix_type_of(const DeviceEntries& entries) {
  switch (entries.form) {
    case FactorForm::cholesky:
      return entries.is_complex ? CUDSS_MTYPE_HPD : CUDSS_MTYPE_SPD;
    case FactorForm::hermitian_ldl:
      return entries.is_complex ? CUDSS_MTYPE_HERMITIAN : CUDSS_MTYPE_SYMMETRIC;
    case FactorForm::symmetric_ldl:
      return CUDSS_MTYPE_SYMMETRIC;
    default:
      return CUDSS_MTYPE_GENERAL;
  }
}

class Cudss final : public DeviceSolver {
 public:
  Cudss(const Context& context, const DeviceEntries& entries) : library_(*CudssLibrary::find()), context_(context) {
    const DeviceScope device;
    start();
    describe(entries);
    choose_pivoting(entries);
    if (entries.order != nullptr) hand_over(*entries.order);
    is_analyzed_ = gets_through(CUDSS_PHASE_ANALYSIS, "analysing");
    if (is_analyzed_) claim_room();
  }

  bool factorize() override {
    if (!is_analyzed_) return false;
    const DeviceScope device;
    const int no_failure = 0;
    set(CUDSS_DATA_INFO, &no_failure, 1);
    if (!gets_through(CUDSS_PHASE_FACTORIZATION, "factorising")) return false;
    context_.fence();
    return get<int>(CUDSS_DATA_INFO) == no_failure;
  }

  void solve(void* x, const void* b, int columns) override {
    const DeviceScope device;
    if (columns != columns_) describe_vectors(columns);
    check_status(library_.matrix_set_values(x_.get(), x), "solving");
    check_status(library_.matrix_set_values(b_.get(), b), "solving");
    check_status(execute(CUDSS_PHASE_SOLVE), "solving");
  }

  FactorSize size() const override {
    return {static_cast<double>(get<std::int64_t>(CUDSS_DATA_LU_NNZ)),
            static_cast<double>(get<std::int64_t>(CUDSS_DATA_FLOPS))};
  }

 private:
  void check_status(cudssStatus_t status, const char* action = "starting") const {
    if (status == CUDSS_STATUS_SUCCESS) return;
    check(cudaStreamSynchronize(stream_of(context_)), action);
    forget_failed_allocation();
    if (status == CUDSS_STATUS_ALLOC_FAILED)
      throw OutOfMemory("the direct solve ran out of the GPU's memory while ", action, ". It needs more than ",
                        context_.state().ledger.bytes / 1'000'000, " MB.");
    throw SetupError("cuDSS failed with the status ", static_cast<int>(status), " while ", action, ".");
  }

  /// Makes the owner of whatever `create(&handle)` makes.
  template <class Handle, class Create, class Release>
  void own(OwnedByCudss<Handle>& owner, const Create& create, const Release& release) {
    Handle handle = nullptr;
    check_status(create(&handle));
    owner = {handle, [release](Handle old) {
               const DeviceScope device;
               release(old);
             }};
  }

  void start() {
    own<cudssHandle_t>(handle_, library_.create, library_.destroy);
    check_status(library_.set_stream(handle_.get(), stream_of(context_)));
    own<cudssConfig_t>(config_, library_.config_create, library_.config_destroy);
    own<cudssData_t>(
        data_, [this](cudssData_t* data) { return library_.data_create(handle_.get(), data); },
        [this](cudssData_t data) { library_.data_destroy(handle_.get(), data); });
  }

  void describe(const DeviceEntries& entries) {
    const Graph& graph = entries.graph;
    const cudaDataType type = entries.is_complex ? CUDA_C_64F : CUDA_R_64F;
    const cudssMatrixType_t matrix_type = matrix_type_of(entries);
    const auto describe_matrix = [&](cudssMatrix_t* matrix) {
      return library_.matrix_create_csr(
          matrix, graph.rows, graph.rows, graph.entries, graph.offsets, nullptr, graph.columns, entries.values,
          sizeof(Offset) == 8 ? CUDA_R_64I : CUDA_R_32I, CUDA_R_32I, type, matrix_type,
          matrix_type == CUDSS_MTYPE_GENERAL ? CUDSS_MVIEW_FULL : CUDSS_MVIEW_LOWER, CUDSS_BASE_ZERO);
    };
    own<cudssMatrix_t>(matrix_, describe_matrix, library_.matrix_destroy);
    rows_ = graph.rows;
    type_ = type;
    describe_vectors(1);
  }

  void describe_vectors(int columns) {
    const auto describe_vector = [&](cudssMatrix_t* vector) {
      return library_.matrix_create_dn(vector, rows_, columns, rows_, nullptr, type_, CUDSS_LAYOUT_COL_MAJOR);
    };
    columns_ = columns;
    own<cudssMatrix_t>(x_, describe_vector, library_.matrix_destroy);
    own<cudssMatrix_t>(b_, describe_vector, library_.matrix_destroy);
  }

  /// A pivot that is raised to ε changes the matrix by ε, and lets rounding errors grow by 1/ε.
  void choose_pivoting(const DeviceEntries& entries) {
    constexpr double least_pivot = 1e-10;
    const bool matches = entries.form == FactorForm::matched_lu;
    configure(CUDSS_CONFIG_MATCHING_ALG, matches ? CUDSS_MATCHING_ALG_MAX_DIAG_PRODUCT : CUDSS_MATCHING_ALG_NONE);
    if (entries.form != FactorForm::cholesky) configure(CUDSS_CONFIG_PIVOT_EPSILON, least_pivot);
  }

  void hand_over(const Dissection& order) {
    configure(CUDSS_CONFIG_ND_NLEVELS, bits_for(static_cast<Index>(order.block_sizes.size()) + 1));
    set(CUDSS_DATA_USER_PERM, order.rows.data(), order.rows.size());
    set(CUDSS_DATA_USER_ND_PARTITION_TREE, order.block_sizes.data(), order.block_sizes.size());
  }

  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  /// Counts the factors, which cuDSS allocates later, among the context's bytes.
  void claim_room() {
    constexpr int peak_on_device = 1;
    const std::size_t needed = get<std::array<std::int64_t, 16>>(CUDSS_DATA_MEMORY_ESTIMATES)[peak_on_device];
    if (needed > free_bytes()) context_.state().arena.release_unused();
    if (const std::size_t free = free_bytes(); needed > free)
      throw OutOfMemory("the direct solve needs about ", needed / 1'000'000, " MB of the GPU's memory, but ",
                        free / 1'000'000, " MB are free.");
    factors_charge_ = charge(context_, needed, 1, /*on_device=*/true, [] {});
  }

  template <class T>
  void configure(cudssConfigParam_t key, T value) {
    check_status(library_.config_set(config_.get(), key, &value, sizeof value));
  }

  template <class T>
  void set(cudssDataParam_t key, const T* items, std::size_t count) {
    check_status(library_.data_set(handle_.get(), data_.get(), key, items, count * sizeof(T)), "taking its input");
  }

  template <class T>
  T get(cudssDataParam_t key) const {
    const DeviceScope device;
    T value{};
    std::size_t written = 0;
    check_status(library_.data_get(handle_.get(), data_.get(), key, &value, sizeof value, &written), "reporting");
    return value;
  }

  cudssStatus_t execute(cudssPhase_t phase) {
    return library_.execute(handle_.get(), phase, config_.get(), data_.get(), matrix_.get(), x_.get(), b_.get());
  }

  /// cuDSS ends with an internal error on some valid matrices, which another form or library then takes.
  bool gets_through(cudssPhase_t phase, const char* action) {
    const cudssStatus_t status = execute(phase);
    if (status != CUDSS_STATUS_INTERNAL_ERROR) check_status(status, action);
    return status == CUDSS_STATUS_SUCCESS;
  }

  const CudssLibrary& library_;
  Context context_;
  Index rows_ = 0;
  int columns_ = 0;  ///< Of x and b.
  cudaDataType type_ = CUDA_R_64F;
  bool is_analyzed_ = false;
  MemoryCharge factors_charge_;
  OwnedByCudss<cudssHandle_t> handle_;
  OwnedByCudss<cudssConfig_t> config_;
  OwnedByCudss<cudssData_t> data_;
  OwnedByCudss<cudssMatrix_t> matrix_, x_, b_;
};

}  // namespace

bool has_cudss() { return CudssLibrary::find() != nullptr; }

std::unique_ptr<DeviceSolver> make_cudss(const Context& context, const DeviceEntries& entries) {
  return std::make_unique<Cudss>(context, entries);
}

}  // namespace kola::detail
