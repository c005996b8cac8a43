# Half-precision TN kernels with a bias: two tuned sizes, and a grid for the rest. Keys are [m, n, batch, k].
solutions:
  - index: 0
    name: Cijk_Alik_Bljk_HHS_Bias_MT256x256x64
    kernelName: Cijk_Alik_Bljk_HHS_Bias_MT256x256x64
    libraryLogicIndex: 0
    problemType: &type
      {operationIdentifier: Contraction_l_Alik_Bljk_Cijk_Dijk, transA: true, transB: false,
       aType: Half, bType: Half, cType: Half, dType: Half, computeType: Float, useBias: 1, groupedGemm: false}
    hardwarePredicate: &gfx942 {type: AMDGPU, value: {type: Processor, value: gfx942}}
    problemPredicate:
      type: And
      value:
        - &common
          type: And
          value:
            - {type: OperationIdentifierEqual, value: Contraction_l_Alik_Bljk_Cijk_Dijk}
            - {type: TypesEqual, value: [Half, Half, Half, Half, Half]}
            - {type: HighPrecisionAccumulate, value: true}
            - {type: UseBias, value: 1}
        - {type: BoundSizeMultiple, index: -1, value: 64}
        - {type: Free0SizeMultiple, index: 0, value: 8}
        - {type: BufferStoreOffsetLimitCheck, value: 256}
    sizeMapping: {macroTile: [256, 256, 1], depthU: 64, globalSplitU: 1, workspaceSizePerElemC: 4}
  - index: 1
    name: Cijk_Alik_Bljk_HHS_Bias_MT128x128x32
    kernelName: Cijk_Alik_Bljk_HHS_Bias_MT128x128x32
    libraryLogicIndex: 1
    problemType: *type
    hardwarePredicate: *gfx942
    problemPredicate:
      type: And
      value:
        - *common
        - {type: BoundSizeMultiple, index: -1, value: 8}
        - {type: BufferStoreOffsetLimitCheck, value: 128}
    sizeMapping: {macroTile: [128, 128, 1], depthU: 32, globalSplitU: 1, workspaceSizePerElemC: 4}
  - index: 2
    name: Cijk_Alik_Bljk_HHS_Bias_MT64x16x128_GSU8
    kernelName: Cijk_Alik_Bljk_HHS_Bias_MT64x16x128_GSU8
    libraryLogicIndex: 2
    problemType: *type
    hardwarePredicate: *gfx942
    problemPredicate:
      type: And
      value:
        - *common
        - {type: BoundSizeMultiple, index: -1, value: 8}
        - {type: WorkspaceCheck, index: 0, value: [4, 0, 8]}
        - {type: GlobalSplitUCheckMinK, value: [128, 8]}
        - {type: BufferStoreOffsetLimitCheck, value: 16}
    sizeMapping: {macroTile: [64, 16, 1], depthU: 128, globalSplitU: 8, workspaceSizePerElemC: 4}
  - index: 3
    name: Cijk_Alik_Bljk_HHS_Bias_MT32x32x16
    kernelName: Cijk_Alik_Bljk_HHS_Bias_MT32x32x16
    libraryLogicIndex: 3
    problemType: *type
    hardwarePredicate: *gfx942
    problemPredicate:
      type: And
      value:
        - *common
        - {type: BufferStoreOffsetLimitCheck, value: 32}
    sizeMapping: {macroTile: [32, 32, 1], depthU: 16, globalSplitU: 1, workspaceSizePerElemC: 4}
library:
  type: Problem
  rows:
    - predicate: {type: EqualityMatching}
      library:
        type: Matching
        distance: Equality
        properties: &sizes
          - {type: FreeSizeA, index: 0}
          - {type: FreeSizeB, index: 0}
          - {type: BatchSize, index: 0}
          - {type: BoundSize, index: 0}
        table:
          - {key: [4096, 4096, 1, 4096], index: 0}
          - {key: [4096, 16, 1, 14336], index: 2}
    - predicate: {type: TruePred}
      library:
        type: Matching
        distance: GridBased
        properties: *sizes
        table:
          - {key: [256, 16, 1, 256], index: 3}
          - {key: [256, 16, 1, 8192], index: 2}
          - {key: [256, 4096, 1, 1024], index: 3}
          - {key: [4096, 16, 1, 256], index: 3}
          - {key: [4096, 16, 1, 8192], index: 2}
          - {key: [4096, 4096, 1, 256], index: 1}
          - {key: [4096, 4096, 1, 4096], index: 0}
