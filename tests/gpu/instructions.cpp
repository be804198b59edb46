#include <fmt/format.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include "tests/gpu/ptx.h"

namespace tuff::test {
namespace {

using Instruction = PtxFunction::Instruction;

template <class T>
T valueIn(uint64_t bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// The manual does not say which NaN a result is, so this one is as unlike the host's as can be.
template <class T>
uint64_t bitsOf(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::isnan(value) ? INT32_MAX : std::bit_cast<uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::isnan(value) ? INT64_MAX : std::bit_cast<uint64_t>(value);
  } else {
    return static_cast<uint64_t>(value);
  }
}

template <class Use>
Instruction withType(const std::string& type, Use use) {
  if (type == "f32") return use(0.0F);
  if (type == "f64") return use(0.0);
  const auto ofWidth = [&]<class T>(T narrow) {
    return type[0] == 's' ? use(narrow) : use(std::make_unsigned_t<T>{0});
  };
  if (type.ends_with("8")) return ofWidth(int8_t{0});
  if (type.ends_with("16")) return ofWidth(int16_t{0});
  return type.ends_with("32") ? ofWidth(int32_t{0}) : ofWidth(int64_t{0});
}

class Decoder {
 public:
  Decoder(const std::vector<std::string>& name, std::vector<size_t> operands, DeviceMemory& memory)
      : name_(name),
        op_(fmt::format("{}", fmt::join(name.begin(), name.end() - (name.size() > 1 ? 1 : 0), "."))),
        count_(operands.size()),
        memory_(memory) {
    operands.resize(at_.size());
    std::ranges::copy(operands, at_.begin());
  }

  Instruction decode() const {
    const auto at = at_;
    if (op_ == "ret") return [](uint64_t*, size_t& next) { next = SIZE_MAX; };
    if (op_ == "bra") return [at](const uint64_t* registers, size_t& next) { next = registers[at[0]]; };
    if (op_ == "ld.param" || (op_ == "mov" && count_ == 2)) return of<uint64_t>([](auto a, auto...) { return a; });
    if (op_ == "st.param") return [at](uint64_t* registers, size_t&) { registers[at[0]] = registers[at[2]]; };
    if (op_ == "selp") return of<uint64_t>([](auto a, auto b, auto test) { return test != 0 ? a : b; });
    if (op_ == "mov" && count_ == 3 && name_[1] == "b32")
      return of<uint16_t>([](uint32_t low, uint32_t high, auto) { return high << 16 | low; });
    const bool isTruth = name_.back() == "pred";
    if (op_ == "not" && isTruth) return of<bool>([](bool a, auto...) { return !a; });
    if (op_ == "xor" && isTruth) return of<bool>([](bool a, bool b, auto) { return a != b; });
    return withType(isTruth ? "u8" : name_.back(), [&]<class T>(T) {
      if (name_[0] == "cvt") return withType(name_[name_.size() - 2], [&]<class To>(To) { return convert<T, To>(); });
      if (name_[0] == "setp") return compare<T>();
      if (op_ == "ld.global.nc" || op_ == "ld.global" || op_ == "st.global") return access<T>();
      if constexpr (std::is_floating_point_v<T>) {
        return real<T>();
      } else {
        return whole<T>();
      }
    });
  }

 private:
  [[noreturn]] void refuse() const {
    throw std::invalid_argument(fmt::format("the instruction {}", fmt::join(name_, ".")));
  }

  template <class T, class Compute>
  Instruction of(Compute compute) const {
    return [at = at_, compute](uint64_t* registers, size_t&) {
      registers[at[0]] =
          bitsOf(compute(valueIn<T>(registers[at[1]]), valueIn<T>(registers[at[2]]), valueIn<T>(registers[at[3]])));
    };
  }

  template <class T>
  Instruction access() const {
    if (op_ == "st.global") {
      return [at = at_, &memory = memory_](const uint64_t* registers, size_t&) {
        std::memcpy(memory.at(registers[at[0]] + registers[at[1]], sizeof(T), sizeof(T)), &registers[at[2]], sizeof(T));
      };
    }
    return [at = at_, &memory = memory_](uint64_t* registers, size_t&) {
      uint64_t bits = 0;
      std::memcpy(&bits, memory.at(registers[at[1]] + registers[at[2]], sizeof(T), sizeof(T)), sizeof(T));
      registers[at[0]] = std::is_integral_v<T> ? bitsOf(valueIn<T>(bits)) : bits;
    };
  }

  template <class T>
  Instruction compare() const {
    // Whether it holds for less, equal, greater and unordered.
    static const std::map<std::string, int> kOutcomes{{"lt", 1},   {"eq", 2},   {"le", 3},   {"gt", 4},  {"ne", 5},
                                                      {"ge", 6},   {"num", 7},  {"nan", 8},  {"ltu", 9}, {"equ", 10},
                                                      {"leu", 11}, {"gtu", 12}, {"neu", 13}, {"geu", 14}};
    if (name_.size() != 3) refuse();
    return of<T>([holds = kOutcomes.at(name_[1])](T a, T b, T) {
      return (holds & (a < b ? 1 : a == b ? 2 : a > b ? 4 : 8)) != 0;
    });
  }

  template <class From, class To>
  Instruction convert() const {
    const std::string rounding = name_.size() == 3 ? "" : name_.size() == 4 ? name_[1] : "several";
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      using Limits = std::numeric_limits<To>;
      if (rounding != "rzi") refuse();
      return of<From>([](From a, auto...) {
        return a >= static_cast<From>(Limits::max())  ? Limits::max()
               : a > static_cast<From>(Limits::min()) ? static_cast<To>(a)
                                                      : Limits::min();
      });
    } else {
      if (rounding == "rmi") return of<From>([](From a, auto...) { return static_cast<To>(std::floor(a)); });
      if (rounding != "rn" && !rounding.empty()) refuse();
      return of<From>([](From a, auto...) { return static_cast<To>(a); });
    }
  }

  template <class T>
  Instruction real() const {
    if (op_ == "add.rn") return of<T>([](T a, T b, T) { return a + b; });
    if (op_ == "sub.rn") return of<T>([](T a, T b, T) { return a - b; });
    if (op_ == "mul.rn") return of<T>([](T a, T b, T) { return a * b; });
    if (op_ == "div.rn") return of<T>([](T a, T b, T) { return a / b; });
    if (op_ == "fma.rn") return of<T>([](T a, T b, T c) { return std::fma(a, b, c); });
    if (op_ == "rcp.rn") return of<T>([](T a, T, T) { return 1 / a; });
    if (op_ == "sqrt.rn") return of<T>([](T a, T, T) { return std::sqrt(a); });
    if (op_ == "abs") return of<T>([](T a, T, T) { return std::fabs(a); });
    if (op_ == "neg") return of<T>([](T a, T, T) { return -a; });
    if (op_ == "min") return of<T>([](T a, T b, T) { return a != b ? std::fmin(a, b) : std::signbit(a) ? a : b; });
    if (op_ == "max") return of<T>([](T a, T b, T) { return a != b ? std::fmax(a, b) : std::signbit(a) ? b : a; });
    refuse();
  }

  template <class T>
  Instruction whole() const {
    using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    constexpr uint32_t kBits = 8 * sizeof(T);
    const auto wrapping = [&](auto compute) {
      return of<T>([compute](Wide a, Wide b, Wide c) { return static_cast<T>(compute(a, b, c)); });
    };
    const auto count = [](Wide shift) { return std::min(static_cast<uint32_t>(shift), uint32_t{kBits}); };
    if (op_ == "add") return wrapping([](Wide a, Wide b, Wide) { return a + b; });
    if (op_ == "sub") return wrapping([](Wide a, Wide b, Wide) { return a - b; });
    if (op_ == "mul.lo" || op_ == "mad.lo")
      return wrapping([adds = count_ == 4](Wide a, Wide b, Wide c) { return a * b + (adds ? c : 0); });
    if (op_ == "mul.hi") return wrapping([](Wide a, Wide b, Wide) { return a * b >> kBits; });
    if (op_ == "mul.wide") return of<T>([](Wide a, Wide b, T) { return static_cast<uint64_t>(a * b); });
    if (op_ == "div") return wrapping([](Wide a, Wide b, Wide) { return a / b; });
    if (op_ == "min") return wrapping([](Wide a, Wide b, Wide) { return std::min(a, b); });
    if (op_ == "max") return wrapping([](Wide a, Wide b, Wide) { return std::max(a, b); });
    if (op_ == "and") return wrapping([](Wide a, Wide b, Wide) { return a & b; });
    if (op_ == "or") return wrapping([](Wide a, Wide b, Wide) { return a | b; });
    if (op_ == "xor") return wrapping([](Wide a, Wide b, Wide) { return a ^ b; });
    if (op_ == "not") return wrapping([](Wide a, Wide, Wide) { return ~a; });
    if (op_ == "neg") return wrapping([](Wide a, Wide, Wide) { return -a; });
    if (op_ == "shl") return wrapping([count](Wide a, Wide b, Wide) { return a << count(b); });
    if (op_ == "shr") return wrapping([count](Wide a, Wide b, Wide) { return a >> count(b); });
    if (op_ == "bfe")
      return wrapping([count](Wide a, Wide first, Wide length) {
        return a >> count(first) << (128 - count(length)) >> (128 - count(length));
      });
    refuse();
  }

  const std::vector<std::string>& name_;
  /// The name without its type.
  std::string op_;
  size_t count_;
  std::array<size_t, 4> at_{};
  DeviceMemory& memory_;
};

}  // namespace

Instruction decode(const std::vector<std::string>& name, const std::vector<size_t>& operands, DeviceMemory& memory) {
  return Decoder(name, operands, memory).decode();
}

}  // namespace tuff::test
