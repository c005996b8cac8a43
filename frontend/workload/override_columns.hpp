// The columns of the override files, whose rows the BLAS libraries tell apart by their number of cells.
#pragma once

#include <string_view>

namespace predjit::workload {

inline constexpr std::string_view kRocblasOverrideColumns =
    "transA,transB,M,N,batch_count,K,alpha,beta,lda,ldb,ldc,input_type,output_type,compute_type,solution_index";
inline constexpr std::string_view kRocblasStridedOverrideColumns =
    "transA,transB,M,N,batch_count,K,alpha,beta,lda,ldb,ldc,stride_a,stride_b,stride_c,input_type,output_type,"
    "compute_type,solution_index";
inline constexpr std::string_view kHipblasltOverrideColumns =
    "transA,transB,grouped_gemm,batch_count,m,n,k,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c,ldd,stride_d,"
    "a_type,b_type,c_type,d_type,compute_type,scaleA,scaleB,scaleC,scaleD,amaxD,activation_type,bias_vector,"
    "bias_type,rotating_buffer,hipblaslt-Gflops,hipblaslt-GB/s,us,solution_index,gcnArchName,CUs";

}  // namespace predjit::workload
