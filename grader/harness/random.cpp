#include "forkjoin/random.hpp"

namespace forkjoin {

template std::vector<std::uint8_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
template std::vector<std::int32_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
template std::vector<std::int64_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
template std::vector<float> Random::integers(std::size_t, std::int64_t, std::int64_t);
template std::vector<double> Random::integers(std::size_t, std::int64_t, std::int64_t);
template std::vector<float> Random::reals(std::size_t, double, double);
template std::vector<double> Random::reals(std::size_t, double, double);

}  // namespace forkjoin
