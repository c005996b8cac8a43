Definitions:
  - &half { a_type: f16_r, b_type: f16_r, d_type: f16_r }
Tests:
- function:
    matmul: *half
  matrix_size:
    - { M: 1, N: 2, K: 3 }
    - { <<: *half, M: 4, N: 5, K: 6 }
  transA: [N, T]
  transB: N
