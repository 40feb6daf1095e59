# What earlier collectors misread. Where a snapshot from before `revision` fits `where`, and a later
# one disagrees with it on one of `keys`, that key is not compared. With `later`, the later one
# must fit that too. Null is written None.

- {revision: 2, keys: [blas.threads], where: {package.numpy: "1.26.*", blas.threads: "2"}}
- {revision: 2, keys: [cuda.toolkit], where: {"library.cuda-*": "*"}}
- {revision: 2, keys: [cuda.cudnn, cuda.cublas, cuda.nccl], where: {build.jaxlib.cuda: "[0-9]*"}}
- revision: 2
  keys: [cuda.runtime, cuda.cudnn, cuda.cublas, cuda.nccl]
  where: {package.onnxruntime-gpu: "[0-9]*", cuda.runtime: None}
- {revision: 2, keys: [build.onnxruntime-gpu.cuda], where: {}}
- {revision: 2, keys: [cuda.nccl], where: {package.nvidia-nccl-cu12: "[0-9u]*", "package.nvidia-nccl-cu1[13]": "*"}}
- {revision: 2, keys: ["gpu.*", cuda.driver], where: {cpu.arch: arm64, os.kernel: "*tegra*", gpu.count: "0"}}
- {revision: 2, keys: [cpu.model], where: {cpu.model: "*ARM 0x*"}}
- {revision: 2, keys: [cpu.vendor], where: {cpu.vendor: "0x*"}}
- {revision: 2, keys: [os.release], where: {os.release: macOS 10.16}}
- {revision: 2, keys: [os.release], where: {os.release: macOS 16.0}}
- {revision: 2, keys: [cuda.runtime, "build.t*.cuda", cuda.cudnn, cuda.cublas], where: {cuda.runtime: "64"}}
- {revision: 2, keys: ["build.*.commit", python.free_threaded], where: {os.system: Windows}}
- {revision: 2, keys: ["gpu.*"], where: {gpu.count: "0"}, later: {gpu.vendor: intel}}
