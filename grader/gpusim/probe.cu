// Known accesses of every kind that the compiler must report. If it left one out, the simulator
// would say nothing, so the grader runs this first. simulator/simulation.cpp has the right result.

struct Triple {
  float x, y, z;
};

__device__ float4 doubled(float4 v) {
  return make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}

__global__ void vectors(const float4* in, float4* out) {
  out[threadIdx.x] = doubled(in[threadIdx.x]);
}

__global__ void structures(const Triple* in, Triple* out) {
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void updates(const volatile float* in, float* out) {
  out[threadIdx.x] += in[threadIdx.x] + in[threadIdx.x];
}

__global__ void branches(const float* in, float* out) {
  __shared__ float spread[32 * 8];
  spread[threadIdx.x * 8] = 0;
  for (unsigned round = 0; round < 4; ++round) {
    if ((threadIdx.x + round) % 4 == 0) {
      spread[threadIdx.x * 8] = in[round * 32 + threadIdx.x];
    }
  }
  __syncthreads();
  out[threadIdx.x] = spread[0];
}

__global__ void faults(float* out) {
  out[0] = threadIdx.x;
  float local[2] = {};
  out[1 + threadIdx.x] = local[threadIdx.x];
}

int main() {
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 512);
  cudaMalloc(&out, 512);
  cudaMemset(in, 0, 512);
  vectors<<<1, 32>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  structures<<<1, 32>>>(reinterpret_cast<Triple*>(in), reinterpret_cast<Triple*>(out));
  updates<<<1, 32>>>(in, out);
  branches<<<1, 32>>>(in, out);
  faults<<<1, 2>>>(out);
  faults<<<1, 3>>>(out);
}
