//! The kernels of the job, as both vendors name them, and how fast each is.

use crate::demo::Job;
use crate::model::TaskKind;

#[derive(Debug)]
pub struct Kernel {
    /// The operator that the kernel's output belongs to.
    aten: &'static str,
    /// torch_npu's own operator, where it has one.
    npu: Option<&'static str>,
    /// An operator inside the first, which makes the launch.
    pub inner: Option<&'static str>,
    /// CANN's entry point.
    pub api: &'static str,
    pub op_type: &'static str,
    pub core: &'static str,
    cuda: Cuda,
    pub kind: TaskKind,
    /// Memory traffic in bytes per nanosecond, which is GB/s.
    pub bandwidth: f64,
    /// Floating-point operations per nanosecond. Zero where memory sets the pace.
    pub arithmetic: f64,
}

#[derive(Debug)]
enum Cuda {
    Elementwise(&'static str),
    Reduce(&'static str),
    Named(&'static str),
}
use Cuda::{Elementwise, Named, Reduce};

impl Kernel {
    pub fn operator(&self, job: &Job) -> &'static str {
        job.spell(self.npu.unwrap_or(self.aten), self.aten)
    }

    pub fn name(&self, job: &Job) -> String {
        job.spell(self.ascend_name(), self.cuda_name())
    }

    pub fn uses_cube(&self) -> bool {
        self.arithmetic > 0.0
    }

    fn ascend_name(&self) -> String {
        let Self { api, op_type, .. } = self;
        match self.core {
            "AI_VECTOR_CORE" => format!("{api}_{op_type}AiCore_{op_type}"),
            "AI_CORE" => format!("{api}_{op_type}Common_{op_type}"),
            _ if self.kind == TaskKind::Compute => format!("{api}_{op_type}_{op_type}"),
            _ => op_type.to_string(),
        }
    }

    fn cuda_name(&self) -> String {
        match self.cuda {
            Elementwise(functor) => {
                let functor = format!("at::native::{functor}, std::array<char*, 3ul>");
                format!("void at::native::vectorized_elementwise_kernel<4, {functor} >(int, {functor})")
            }
            Reduce(functor) => {
                let op = format!("at::native::ReduceOp<c10::BFloat16, at::native::{functor}, unsigned int, float, 4>");
                format!("void at::native::reduce_kernel<512, 1, {op} >({op})")
            }
            Named(name) => name.to_string(),
        }
    }

    const fn within(self, inner: &'static str) -> Self {
        Self { inner: Some(inner), ..self }
    }

    const fn on_npu(self, npu: &'static str, core: &'static str) -> Self {
        Self { npu: Some(npu), core, ..self }
    }

    const fn moving(self, bandwidth: f64) -> Self {
        Self { bandwidth, ..self }
    }

    const fn teraflops(self, rate: f64) -> Self {
        Self { arithmetic: rate * 1e3, ..self }
    }

    const fn on(self, core: &'static str, kind: TaskKind) -> Self {
        Self { core, kind, ..self }
    }
}

const fn kernel(aten: &'static str, api: &'static str, op_type: &'static str, cuda: Cuda) -> Kernel {
    let (core, kind) = ("AI_VECTOR_CORE", TaskKind::Compute);
    Kernel { aten, npu: None, inner: None, api, op_type, core, cuda, kind, bandwidth: 1050.0, arithmetic: 0.0 }
}

const fn matmul(cuda: &'static str, teraflops: f64) -> Kernel {
    kernel("aten::mm", "aclnnMm", "MatMulV3", Named(cuda)).on("AI_CORE", TaskKind::Compute).teraflops(teraflops)
}

const fn transfer(aten: &'static str, cuda: &'static str) -> Kernel {
    kernel(aten, "acl_memcpy", "MEMCPY_ASYNC", Named(cuda)).on("PCIE_DMA_SQE", TaskKind::Copy).moving(40.0)
}

pub const MATMUL: Kernel = matmul("ampere_bf16_s16816gemm_bf16_256x128_ldg8_f2f_stages_64x3_tn", 258.0);
pub const MATMUL_INPUT_GRAD: Kernel = matmul("ampere_bf16_s16816gemm_bf16_128x256_ldg8_f2f_stages_64x3_nn", 251.0);
pub const MATMUL_WEIGHT_GRAD: Kernel = matmul("ampere_bf16_s16816gemm_bf16_128x128_ldg8_f2f_stages_32x5_nt", 239.0);

pub const ATTENTION: Kernel = kernel(
    "aten::_scaled_dot_product_flash_attention",
    "aclnnFlashAttentionScore",
    "FlashAttentionScore",
    Named("void pytorch_flash::flash_fwd_kernel<Flash_fwd_kernel_traits<128, 128, 64, 4>, true>(Flash_fwd_params)"),
)
.on_npu("npu::npu_fusion_attention", "MIX_AIC")
.teraflops(135.0);
pub const ATTENTION_GRAD: Kernel = kernel(
    "aten::_scaled_dot_product_flash_attention_backward",
    "aclnnFlashAttentionScoreGrad",
    "FlashAttentionScoreGrad",
    Named("void pytorch_flash::flash_bwd_dq_dk_dv_loop_kernel<Flash_bwd_kernel_traits<128, 64> >(Flash_bwd_params)"),
)
.on_npu("npu::npu_fusion_attention_grad", "MIX_AIC")
.teraflops(128.0);

pub const RMS_NORM: Kernel = kernel(
    "aten::_fused_rms_norm",
    "aclnnRmsNorm",
    "RmsNorm",
    Named(
        "void at::native::vectorized_layer_norm_kernel<c10::BFloat16, float, true>(int, float, c10::BFloat16 const*)",
    ),
)
.on_npu("npu::npu_rms_norm", "MIX_AIV");
pub const RMS_NORM_GRAD: Kernel = kernel(
    "aten::_fused_rms_norm_backward",
    "aclnnRmsNormGrad",
    "RmsNormGrad",
    Named("void at::native::layer_norm_grad_input_kernel_vectorized<c10::BFloat16, float, true>(c10::BFloat16 const*)"),
)
.on_npu("npu::npu_rms_norm_backward", "MIX_AIV");

pub const ADD: Kernel = kernel("aten::add", "aclnnAdd", "Add", Elementwise("CUDAFunctor_add<c10::BFloat16>"));
pub const ACCUMULATE: Kernel = Kernel { aten: "aten::add_", api: "aclnnInplaceAdd", ..ADD };
pub const MUL: Kernel = kernel("aten::mul", "aclnnMul", "Mul", Elementwise("binary_internal::MulFunctor<float>"));
pub const DIV: Kernel = kernel("aten::div", "aclnnDivs", "RealDiv", Elementwise("binary_internal::DivFunctor<float>"));
pub const POW: Kernel = kernel("aten::pow", "aclnnPowTensorScalar", "Pows", Elementwise("pow_tensor_scalar_kernel"));
pub const RSQRT: Kernel = kernel("aten::rsqrt", "aclnnRsqrt", "Rsqrt", Elementwise("rsqrt_kernel_cuda"));
pub const SILU: Kernel = kernel("aten::silu", "aclnnSilu", "Swish", Elementwise("silu_kernel"));
pub const SILU_GRAD: Kernel =
    kernel("aten::silu_backward", "aclnnSiluBackward", "SwishGrad", Elementwise("silu_backward_kernel"));
pub const MEAN: Kernel = kernel("aten::mean", "aclnnMean", "ReduceMean", Reduce("MeanOps<float, float>")).moving(600.0);
pub const SUM: Kernel =
    kernel("aten::sum", "aclnnReduceSum", "ReduceSum", Reduce("sum_functor<float, float>")).moving(600.0);
pub const CAST: Kernel = kernel("aten::_to_copy", "aclnnInplaceCopy", "Cast", Elementwise("direct_copy_kernel_cuda"))
    .within("aten::copy_")
    .moving(880.0);
pub const CAT: Kernel =
    kernel("aten::cat", "aclnnCat", "ConcatD", Named("void at::native::CatArrayBatchedCopy<OpaqueType<2u>, 4>(int)"));

pub const EMBEDDING: Kernel = kernel(
    "aten::embedding",
    "aclnnEmbedding",
    "GatherV2",
    Named("void at::native::indexSelectLargeIndex<c10::BFloat16, long, unsigned int, 2, 2, -2, true>(int, int, long)"),
);
pub const EMBEDDING_GRAD: Kernel = kernel(
    "aten::embedding_dense_backward",
    "aclnnEmbeddingDenseBackward",
    "EmbeddingDenseGradV2",
    Named("void at::native::embedding_backward_feature_kernel<c10::BFloat16, float, long>(long const*, int, long)"),
)
.moving(420.0);

pub const INDEX_PUT: Kernel = kernel(
    "aten::index_put_",
    "aclnnIndexPutImpl",
    "IndexPut",
    Named(
        "void at::native::index_elementwise_kernel<128, 4, at::native::index_put_kernel_impl<OpaqueType<8> > >(long)",
    ),
)
.on("AI_CPU", TaskKind::Compute)
.moving(0.5);
pub const LOG_SOFTMAX: Kernel = kernel(
    "aten::_log_softmax",
    "aclnnLogSoftmax",
    "LogSoftmaxV2",
    Named("void at::native::cunn_SoftMaxForward<4, float, float, float, LogSoftMaxForwardEpilogue>(float*, int)"),
);
pub const LOG_SOFTMAX_GRAD: Kernel = kernel(
    "aten::_log_softmax_backward_data",
    "aclnnLogSoftmaxBackward",
    "LogSoftmaxGrad",
    Named("void at::native::cunn_SoftMaxBackward<4, float, float, float, LogSoftMaxBackwardEpilogue>(float*, int)"),
);
pub const NLL_LOSS: Kernel = kernel(
    "aten::nll_loss_forward",
    "aclnnNLLLoss",
    "NLLLoss",
    Named("void at::native::nll_loss_forward_reduce_cuda_kernel_2d<float, float, long>(float*, float*, long)"),
);
pub const NLL_LOSS_GRAD: Kernel = kernel(
    "aten::nll_loss_backward",
    "aclnnNLLLossBackward",
    "NLLLossGrad",
    Named("void at::native::nll_loss_backward_reduce_cuda_kernel_2d<float, long>(float*, float const*, long)"),
);
pub const ADAMW: Kernel = kernel(
    "aten::_fused_adamw_",
    "aclnnApplyAdamWV2",
    "ApplyAdamWV2",
    Named("void at::native::multi_tensor_apply_kernel<TensorListMetadata<4>, FusedAdamMathFunctor<4> >(float)"),
)
.on_npu("npu::npu_apply_adam_w", "MIX_AIV");

pub const UPLOAD: Kernel = transfer("aten::_to_copy", "Memcpy HtoD (Pinned -> Device)").within("aten::copy_");
pub const DOWNLOAD: Kernel = transfer("aten::_local_scalar_dense", "Memcpy DtoH (Device -> Pinned)");
pub const ALL_REDUCE: Kernel = kernel(
    "c10d::allreduce_",
    "HcclAllreduce",
    "hcom_allReduce_",
    Named("ncclDevKernel_AllReduce_Sum_bf16_RING_LL(ncclDevComm*, unsigned long, ncclWork*)"),
)
.on("COMMUNICATION", TaskKind::Comm);
