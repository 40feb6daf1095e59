torch-tf32-matmul-default:
  match: {package.torch: ["1.11.0", "1.12.0"], gpu.compute_capability: "8.0"}
  miss: {package.torch: ["1.11.0", "1.12.0"], gpu.compute_capability: "7.0"}
torch-1-4-align-corners:
  match: {package.torch: ["1.3.1", "1.4.0"]}
  miss: {package.torch: ["1.2.0", "1.3.1"]}
torch-1-6-multinomial:
  match: {package.torch: ["1.5.1", "1.6.0"]}
  miss: {package.torch: ["1.6.0", "1.7.1"]}
torch-1-8-cuda-randperm:
  match: {package.torch: ["1.8.1", "1.9.0"], cuda.runtime: "11.1"}
  miss: {package.torch: ["1.8.1", "1.9.0"], cuda.runtime: "10.2"}
torch-1-9-worker-numpy-seed:
  match: {package.torch: ["1.8.1", "1.9.0"]}
  miss: {package.torch: ["1.9.0", "1.9.1"]}
torch-1-10-shuffle-order:
  match: {package.torch: ["1.9.1", "1.10.0"]}
  miss: {package.torch: ["1.10.0", "1.10.2"]}
torch-2-zero-grad:
  match: {package.torch: ["1.13.1", "2.0.0"]}
  miss: {package.torch: ["2.0.0", "2.0.1"]}
torch-2-sampled-tokens:
  match: {package.torch: ["1.13.1", "2.0.1"]}
  miss: {package.torch: ["2.0.1", "2.1.0"]}
torch-2-1-masked-attention:
  match: {package.torch: ["2.0.1", "2.2.0"], gpu.count: 1}
  miss: {package.torch: ["2.0.1", "2.2.0"], gpu.count: 0}
torch-2-1-strided-attention:
  match: {package.torch: ["2.1.2", "2.2.0"], gpu.count: 1}
  miss: {package.torch: ["2.2.0", "2.3.0"], gpu.count: 1}
torch-2-5-math-attention-float32:
  match: {package.torch: ["2.4.1", "2.5.1"]}
  miss: {package.torch: ["2.5.1", "2.6.0"]}
torch-2-5-0-cudnn-attention:
  match: {package.torch: ["2.5.0", "2.5.1"], gpu.compute_capability: "9.0"}
  miss: {package.torch: ["2.5.0", "2.5.1"], gpu.compute_capability: "8.0"}
torch-cudnn-attention-default:
  match: {package.torch: "2.10.0", cuda.cudnn: ["9.10.2", "9.19.0"], gpu.compute_capability: "9.0"}
  miss: {package.torch: "2.10.0", cuda.cudnn: ["9.10.2", "9.19.0"], gpu.compute_capability: "8.0"}
torch-2-7-exponential-stream:
  match: {package.torch: ["2.6.0", "2.7.0"]}
  miss: {package.torch: ["2.7.0", "2.7.1"]}
torch-multinomial-architecture:
  match: {cpu.arch: ["x86_64", "arm64"], package.torch: "2.5.1"}
  miss: {cpu.arch: ["x86_64", "arm64"], package.torch: "2.8.0"}
torch-2-8-mps-linear:
  match: {package.torch: ["2.7.1", "2.8.0"], gpu.vendor: "apple"}
  miss: {package.torch: ["2.7.1", "2.8.0"], gpu.vendor: "nvidia"}
torch-2-12-arm-attention:
  match: {package.torch: ["2.11.0", "2.12.0"], cpu.arch: "arm64"}
  miss: {package.torch: ["2.11.0", "2.12.0"], cpu.arch: "x86_64"}
torch-opt-einsum:
  match: {package.opt-einsum: [null, "3.4.0"], package.torch: "2.4.0"}
  miss: {package.opt-einsum: ["3.3.0", "3.4.0"], package.torch: "2.4.0"}
torchvision-0-7-random-transforms:
  match: {package.torchvision: ["0.6.1", "0.7.0"]}
  miss: {package.torchvision: ["0.8.2", "0.9.0"]}
torchvision-0-17-antialias:
  match: {package.torchvision: ["0.16.2", "0.17.0"]}
  miss: {package.torchvision: ["0.17.0", "0.18.0"]}
torchaudio-0-12-mp3:
  match: {package.torchaudio: ["0.11.0", "0.12.1"]}
  miss: {package.torchaudio: ["0.12.1", "0.13.0"]}
torchaudio-2-9-torchcodec:
  match: {package.torchaudio: ["2.8.0", "2.9.0"]}
  miss: {package.torchaudio: ["2.7.1", "2.8.0"]}
torch-any-release:
  match: {package.torch: ["2.3.1", "2.4.0"]}
  miss: {package.torch: ["2.4.0", "2.4.1"]}
