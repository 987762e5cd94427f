// How to make the owners of cuBLAS, cuDNN, NCCL and the math libraries. The mock cannot serve those
// libraries, so there all are stand-ins.
#include <cubind/cublas.hpp>
#include <cubind/cublaslt.hpp>
#include <cubind/cudnn.hpp>
#include <cubind/cufft.hpp>
#include <cubind/curand.hpp>
#include <cubind/cusolver.hpp>
#include <cubind/cusparse.hpp>
#include <cubind/nccl.hpp>

#include "subject.hpp"

CUBIND_BEGIN_QUIET  // Many of these are deprecated.
    namespace owners {
  using namespace cubind;  // NOLINT(google-build-using-namespace)

#ifdef HAS_GPU
  constexpr bool has_gpu = true;
#else
  constexpr bool has_gpu = false;
#endif

  constexpr fate bound = fate::ends_with_context;
  constexpr fate on_host = fate::has_no_context;
  constexpr auto narrow = cusparse::index_type::index_32i;
  alignas(64) inline int room[16];

  inline curand::unique_generator seeded_generator() {
    auto generator = curand::create_generator(curand::rng_type::pseudo_default);
    curand::generate_seeds(generator);
    return generator;
  }

  inline subject as_stand_in(subject made) {
    made.is_stand_in = true;
    return made;
  }

  inline subject synchronizing(subject made) {
    made.in_release = [] { cu::raw::ctx_synchronize(); };
    return made;
  }

  // NCCL's releases end in cudaSetDevice, which makes the primary context current.
  inline subject of_nccl(subject made) {
    const CUcontext primary = cu::device_primary_ctx_retain(cu::device(0))->native();
    made.in_release = [primary] { cu::raw::ctx_set_current(primary); };
    return as_stand_in(std::move(made));
  }

#define SYNCHRONIZING(owner, ...) \
  ROW(owner,                      \
      { return has_gpu ? subject(__VA_ARGS__, bound) : synchronizing(stand_in<owner>(bound)); })
#define MADE(owner, its_fate, ...) \
  ROW(owner, { return has_gpu ? subject(__VA_ARGS__, its_fate) : stand_in<owner>(its_fate); })

  SYNCHRONIZING(cublas::unique_handle, cublas::create());
  SYNCHRONIZING(cublaslt::unique_handle, cublaslt::create());
  MADE(cublaslt::unique_matmul_desc, on_host,
       cublaslt::matmul_desc_create(CUBLAS_COMPUTE_32F, CUDA_R_32F));
  MADE(cublaslt::unique_matmul_preference, on_host, cublaslt::matmul_preference_create());
  MADE(cublaslt::unique_matrix_layout, on_host,
       cublaslt::matrix_layout_create(CUDA_R_32F, 1, 1, 1));
  MADE(cublaslt::unique_matrix_transform_desc, on_host,
       cublaslt::matrix_transform_desc_create(CUDA_R_32F));
#if CUBLAS_VERSION >= 130100
  MADE(cublaslt::unique_emulation_desc, on_host, cublaslt::emulation_desc_create());
#endif

  SYNCHRONIZING(cudnn::unique_handle, cudnn::create());
  MADE(cudnn::unique_backend_descriptor, bound, cudnn::backend_create_descriptor({}));
  MADE(cudnn::unique_fused_ops_plan, bound, cudnn::create_fused_ops_plan({}));
  MADE(cudnn::unique_rnn_descriptor, bound, cudnn::create_rnn_descriptor());
  MADE(cudnn::unique_fused_ops_const_param_pack, on_host,
       cudnn::create_fused_ops_const_param_pack({}));
  MADE(cudnn::unique_fused_ops_variant_param_pack, on_host,
       cudnn::create_fused_ops_variant_param_pack({}));
  MADE(cudnn::unique_activation_descriptor, on_host, cudnn::create_activation_descriptor());
  MADE(cudnn::unique_attn_descriptor, on_host, cudnn::create_attn_descriptor());
  MADE(cudnn::unique_convolution_descriptor, on_host, cudnn::create_convolution_descriptor());
  MADE(cudnn::unique_ctc_loss_descriptor, on_host, cudnn::create_ctc_loss_descriptor());
  MADE(cudnn::unique_dropout_descriptor, on_host, cudnn::create_dropout_descriptor());
  MADE(cudnn::unique_filter_descriptor, on_host, cudnn::create_filter_descriptor());
  MADE(cudnn::unique_lrn_descriptor, on_host, cudnn::create_lrn_descriptor());
  MADE(cudnn::unique_op_tensor_descriptor, on_host, cudnn::create_op_tensor_descriptor());
  MADE(cudnn::unique_pooling_descriptor, on_host, cudnn::create_pooling_descriptor());
  MADE(cudnn::unique_reduce_tensor_descriptor, on_host, cudnn::create_reduce_tensor_descriptor());
  MADE(cudnn::unique_rnn_data_descriptor, on_host, cudnn::create_rnn_data_descriptor());
  MADE(cudnn::unique_seq_data_descriptor, on_host, cudnn::create_seq_data_descriptor());
  MADE(cudnn::unique_spatial_transformer_descriptor, on_host,
       cudnn::create_spatial_transformer_descriptor());
  MADE(cudnn::unique_tensor_descriptor, on_host, cudnn::create_tensor_descriptor());
  MADE(cudnn::unique_tensor_transform_descriptor, on_host,
       cudnn::create_tensor_transform_descriptor());

  MADE(curand::unique_generator, bound, seeded_generator());
  SYNCHRONIZING(curand::unique_discrete_distribution, curand::create_poisson_distribution(4));
  SYNCHRONIZING(cusolver::unique_handle, cusolver::create());
  MADE(cusolver::unique_gesvdj_info, bound, cusolver::create_gesvdj_info());
  MADE(cusolver::unique_syevj_info, bound, cusolver::create_syevj_info());
  MADE(cusolver::unique_irs_infos, bound, cusolver::irs_infos_create());
  MADE(cusolver::unique_irs_params, on_host, cusolver::irs_params_create());
  MADE(cusolver::unique_params, on_host, cusolver::create_params());

  MADE(cusparse::unique_handle, bound, cusparse::create());
  MADE(cusparse::unique_bsric02_info, bound, cusparse::create_bsric02_info());
  MADE(cusparse::unique_bsrilu02_info, bound, cusparse::create_bsrilu02_info());
  MADE(cusparse::unique_bsrsm2_info, bound, cusparse::create_bsrsm2_info());
  MADE(cusparse::unique_bsrsv2_info, bound, cusparse::create_bsrsv2_info());
  MADE(cusparse::unique_color_info, bound, cusparse::create_color_info());
  SYNCHRONIZING(cusparse::unique_csric02_info, cusparse::create_csric02_info());
  MADE(cusparse::unique_csrilu02_info, bound, cusparse::create_csrilu02_info());
  MADE(cusparse::unique_csru2csr_info, bound, cusparse::create_csru2csr_info());
  MADE(cusparse::unique_prune_info, bound, cusparse::create_prune_info());
  MADE(cusparse::unique_sp_gemm_descr, bound, cusparse::sp_gemm_create_descr());
  MADE(cusparse::unique_sp_sm_descr, bound, cusparse::sp_sm_create_descr());
  MADE(cusparse::unique_sp_sv_descr, bound, cusparse::sp_sv_create_descr());
#if CUSPARSE_VERSION >= 12801
  MADE(cusparse::unique_sp_geam_descr, bound, cusparse::sp_geam_create_descr());
#endif
  MADE(cusparse::unique_mat_descr, on_host, cusparse::create_mat_descr());
  MADE(cusparse::unique_dn_vec_descr, on_host, cusparse::create_dn_vec(1, room, CUDA_R_32F));
  MADE(cusparse::unique_dn_mat_descr, on_host,
       cusparse::create_dn_mat(1, 1, 1, room, CUDA_R_32F, cusparse::order::col));
  MADE(cusparse::unique_sp_vec_descr, on_host,
       cusparse::create_sp_vec(1, 1, room, room, narrow, {}, CUDA_R_32F));
  MADE(cusparse::unique_sp_mat_descr, on_host,
       cusparse::create_coo(1, 1, 1, room, room, room, narrow, {}, CUDA_R_32F));
  MADE(cusparse::unique_const_dn_vec_descr, on_host,
       cusparse::create_const_dn_vec(1, room, CUDA_R_32F));
  MADE(cusparse::unique_const_dn_mat_descr, on_host,
       cusparse::create_const_dn_mat(1, 1, 1, room, CUDA_R_32F, cusparse::order::col));
  MADE(cusparse::unique_const_sp_vec_descr, on_host,
       cusparse::create_const_sp_vec(1, 1, room, room, narrow, {}, CUDA_R_32F));
  MADE(cusparse::unique_const_sp_mat_descr, on_host,
       cusparse::create_const_coo(1, 1, 1, room, room, room, narrow, {}, CUDA_R_32F));

  ROW(cufft::unique_handle, {
    if (has_gpu) return {cufft::plan1d(1 << 16, cufft::type::c2c, 1), bound};
    return as_stand_in({cufft::unique_handle(cufft::handle(0), {true}), bound});
  });

  // These need several GPUs, or code to link.
  ROW(cufft::unique_xt_descriptor, {
    static cudaLibXtDesc descriptor;
    return as_stand_in({cufft::unique_xt_descriptor(&descriptor), bound});
  });
  ROW(cusparse::unique_sp_mm_op_plan, { return stand_in<cusparse::unique_sp_mm_op_plan>(bound); });

  // A communicator must end before its device is reset, and these tests reset it. tests/libraries
  // ends real ones.
  constexpr fate lasting = fate::outlives_context;
  ROW(nccl::unique_aborting_comm,
      { return of_nccl(stand_in<nccl::unique_aborting_comm>(lasting)); });
  ROW(nccl::unique_comm, {
    // The owner asks for the state first, and the real library would read the made-up handle.
    *reinterpret_cast<decltype(&ncclCommGetAsyncError)*>(&nccl::raw::comm_get_async_error) =
        [](ncclComm_t, ncclResult_t* state) { return *state = ncclSuccess; };
    return of_nccl(stand_in<nccl::unique_comm>(lasting));
  });
  ROW(nccl::unique_memory, { return of_nccl(stand_in<nccl::unique_memory>(lasting)); });
  ROW(nccl::unique_red_op, {
    return of_nccl({nccl::unique_red_op(nccl::red_op::max_red_op), lasting});
  });
  ROW(nccl::unique_registration, { return of_nccl(stand_in<nccl::unique_registration>(lasting)); });
#if NCCL_VERSION_CODE >= 22703
  ROW(nccl::unique_window, { return of_nccl(stand_in<nccl::unique_window>(lasting)); });
#endif

#include "library_owners.inc"

}  // namespace owners
CUBIND_END_QUIET
