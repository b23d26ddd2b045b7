// Vectorised in doubles, with one division for each component's direction and one for its size.

#include <experimental/simd>

#include "n_body.hpp"

namespace stdx = std::experimental;
using Doubles = stdx::native_simd<double>;

void simulate(std::span<Body> bodies, float dt, int steps) {
  const std::size_t n = bodies.size();
  for (int step = 0; step < steps; ++step) {
#pragma omp parallel for
    for (std::size_t i = 0; i < n; i += Doubles::size()) {
      Doubles x = 0, y = 0, z = 0;
      for (std::size_t l = 0; l < Doubles::size() && i + l < n; ++l) {
        x[l] = bodies[i + l].x;
        y[l] = bodies[i + l].y;
        z[l] = bodies[i + l].z;
      }
      Doubles ax = 0, ay = 0, az = 0;
      for (const Body& other : bodies) {
        const Doubles dx = double{other.x} - x;
        const Doubles dy = double{other.y} - y;
        const Doubles dz = double{other.z} - z;
        const Doubles r2 = dx * dx + dy * dy + dz * dz + double{softening};
        const Doubles r = sqrt(r2);
        const double mass = other.mass;
        ax += dx / r * mass / r2;
        ay += dy / r * mass / r2;
        az += dz / r * mass / r2;
      }
      for (std::size_t l = 0; l < Doubles::size() && i + l < n; ++l) {
        bodies[i + l].vx += dt * static_cast<double>(ax[l]);
        bodies[i + l].vy += dt * static_cast<double>(ay[l]);
        bodies[i + l].vz += dt * static_cast<double>(az[l]);
      }
    }
    for (Body& body : bodies) {
      body.x += dt * body.vx;
      body.y += dt * body.vy;
      body.z += dt * body.vz;
    }
  }
}
