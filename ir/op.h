// The op table: the one place where an op is declared.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tuff::ir {

enum class Type : uint8_t { Bool, I32, F32, F64 };

constexpr std::string_view nameOf(Type type) {
  return std::array<std::string_view, 4>{"bool", "i32", "f32", "f64"}[static_cast<size_t>(type)];
}

/// The coordinates that a value depends on.
using Axes = uint8_t;
constexpr Axes kAxisX = 1;
constexpr Axes kAxisY = 2;
constexpr Axes kAxisZ = 4;
constexpr Axes kAxesXZ = kAxisX | kAxisZ;
constexpr Axes kAxesXYZ = kAxesXZ | kAxisY;

constexpr int kMaxRepeats = 4096;

enum class OpKind : uint8_t {
  Constant,
  Coordinate,
  /// The same at every position, and drawn for each seed from the stack that the attribute numbers.
  Seeded,
  /// Reads a result of an earlier stage, numbered by the attribute.
  Port,
  /// A function of its operands alone, a few instructions long.
  Pure,
  /// Its operand, possibly taken at other positions.
  Marker,
  /// Driven by the table that the attribute numbers, and evaluated for many rows at a time.
  Routine,
  /// A costly routine. Where operand 0 is false it may give any value in its range.
  Guarded,
};

// A signature lists the result's type and then the operands':
//   b bool   i i32   f f32   d f64   r the op's real type   t the op's type   . any type   * repeats the last
//
// Arithmetic is IEEE 754, rounded to nearest after each step.
// clang-format off
#define TUFF_OPS(OP)                                                                                                   \
  OP(Constant,    "const",        Constant,   "t",     0)                                                              \
  OP(X,           "x",            Coordinate, "i",     kAxisX)                                                         \
  OP(Y,           "y",            Coordinate, "i",     kAxisY)                                                         \
  OP(Z,           "z",            Coordinate, "i",     kAxisZ)                                                         \
  /* The first block of the chunk that is asking, which markers do not move */                                         \
  OP(ChunkX,      "chunk_x",      Coordinate, "i",     kAxisX)                                                         \
  OP(ChunkZ,      "chunk_z",      Coordinate, "i",     kAxisZ)                                                         \
  OP(Seed,        "seed",         Seeded,     "i",     0)                                                              \
  OP(Add,         "add",          Pure,       "rrr",   0)                                                              \
  OP(Sub,         "sub",          Pure,       "rrr",   0)                                                              \
  OP(Mul,         "mul",          Pure,       "rrr",   0)                                                              \
  OP(Div,         "div",          Pure,       "rrr",   0)                                                              \
  /* a * b + c, rounded once */                                                                                        \
  OP(MulAdd,      "mul_add",      Pure,       "ffff",  0)                                                              \
  OP(Neg,         "neg",          Pure,       "rr",    0)                                                              \
  OP(Abs,         "abs",          Pure,       "rr",    0)                                                              \
  OP(Sqrt,        "sqrt",         Pure,       "rr",    0)                                                              \
  OP(Square,      "square",       Pure,       "rr",    0)                                                              \
  OP(Floor,       "floor",        Pure,       "rr",    0)                                                              \
  /* a - floor(a) */                                                                                                   \
  OP(Fraction,    "fraction",     Pure,       "rr",    0)                                                              \
  /* a clamped to the constants b and c. Intervals look no further, which spares them the insides of a noise */        \
  OP(Bounded,     "bounded",      Pure,       "rrrr",  0)                                                              \
  /* +0 if a is a zero, else a * b */                                                                                  \
  OP(MulOrZero,   "mul_or_zero",  Pure,       "rrr",   0)                                                              \
  /* b < a ? b : a, and b > a ? b : a */                                                                               \
  OP(Lesser,      "lesser",       Pure,       "rrr",   0)                                                              \
  OP(Greater,     "greater",      Pure,       "rrr",   0)                                                              \
  /* a if it is beyond c, the constant end that b declares; else Java's choice, in which NaN wins and -0 < +0 */       \
  OP(Min,         "min",          Pure,       "rrrr",  0)                                                              \
  OP(Max,         "max",          Pure,       "rrrr",  0)                                                              \
  OP(Squeeze,     "squeeze",      Pure,       "rr",    0)                                                              \
  /* b if a < 0, c if a > 1, else b + a * (c - b) */                                                                   \
  OP(ClampedMix,  "clamped_mix",  Pure,       "rrrr",  0)                                                              \
  /* a with b added to it c times, one after another, for a whole c from 0 to `kMaxRepeats` */                         \
  OP(AddRepeated, "add_repeated", Pure,       "rrrr",  0)                                                              \
  OP(Convert,     "convert",      Pure,       "r.",    0)                                                              \
  /* floor(a) modulo 2^32, up to 2^51. Beyond that it is some number, and for NaN it is 0 */                           \
  OP(Word,        "word",         Pure,       "ir",    0)                                                              \
  /* These wrap. The shift fills with zeros, and takes its count modulo 32 */                                          \
  OP(IntAdd,      "int_add",      Pure,       "iii",   0)                                                              \
  OP(IntMul,      "int_mul",      Pure,       "iii",   0)                                                              \
  OP(Xor,         "xor",          Pure,       "iii",   0)                                                              \
  OP(ShiftRight,  "shift_right",  Pure,       "iii",   0)                                                              \
  /* The upper 32 bits of the signed product */                                                                        \
  OP(IntMulHigh,  "int_mul_high", Pure,       "iii",   0)                                                              \
  OP(Less,        "less",         Pure,       "brr",   0)                                                              \
  OP(LessEqual,   "less_equal",   Pure,       "brr",   0)                                                              \
  OP(Equal,       "equal",        Pure,       "brr",   0)                                                              \
  OP(And,         "and",          Pure,       "bbb",   0)                                                              \
  OP(Or,          "or",           Pure,       "bbb",   0)                                                              \
  OP(Not,         "not",          Pure,       "bb",    0)                                                              \
  OP(Select,      "select",       Pure,       "tbtt",  0)                                                              \
  /* The coordinate, then the value of each point that is no constant */                                               \
  OP(Spline,      "spline",       Routine,    "ff*",   0)                                                              \
  /* An element of a list of samples, or the last if there is no such place */                                         \
  OP(Lookup,      "lookup",       Routine,    "fi",    0)                                                              \
  /* The sum of a stack's layers at x, y, z */                                                                         \
  OP(Perlin,      "perlin",       Guarded,    "rbddd", 0)                                                              \
  /* The End's islands at block x, z */                                                                                \
  OP(EndIslands,  "end_islands",  Guarded,    "dbdd",  0)                                                              \
  /* The same without the central island */                                                                            \
  OP(OuterIslands, "outer_islands", Guarded,  "dbdd",  0)                                                              \
  /* Simplex noise at x, z, on the first lattice of a stack */                                                         \
  OP(Simplex,     "simplex",      Guarded,    "dbdd",  0)                                                              \
  /* The highest y, from a down, at which b holds. It alone evaluates an operand at other heights */                   \
  OP(TopSurface,  "top_surface",  Routine,    "ddb",   0)                                                              \
  /* The same with the test outlined: the upper bound, then the values that the test captures */                       \
  OP(Search,      "search",       Guarded,    "dbd.*", 0)                                                              \
  OP(Interpolated, "interpolated", Marker,    "rr",    kAxesXYZ)                                                       \
  OP(FlatCache,   "flat_cache",   Marker,     "rr",    kAxesXZ)                                                        \
  /* cache_2d, cache_once and cache_all_in_cell, which have no effect on values */                                     \
  OP(Cache,       "cache",        Marker,     "rr",    0)                                                              \
  /* What the caller of `Sampler::evaluate` supplies beside each position */                                           \
  OP(Input,       "input",        Port,       "t",     kAxesXYZ)                                                       \
  /* A coordinate of `Frame::positions` */                                                                             \
  OP(PointInput,  "point_input",  Port,       "i",     kAxesXYZ)                                                       \
  OP(LaneInput,   "lane_input",   Port,       "t",     kAxesXYZ)                                                       \
  OP(ColumnInput, "column_input", Port,       "t",     kAxesXZ)                                                        \
  OP(RowInput,    "row_input",    Port,       "t",     kAxisY)                                                         \
  /* One corner of a cell: the attribute is 8 * slot + corner, with a bit each for x, y and z */                       \
  OP(CornerInput, "corner_input", Port,       "r",     kAxesXYZ)                                                       \
  /* The corners around a block, interpolated */                                                                       \
  OP(MixedInput,  "mixed_input",  Port,       "r",     kAxesXYZ)
// clang-format on

enum class Op : uint8_t {
#define TUFF_OP_ID(id, ...) id,
  TUFF_OPS(TUFF_OP_ID)
#undef TUFF_OP_ID
};

struct OpInfo {
  Op op;
  std::string_view name;
  OpKind kind;
  std::string_view signature;
  /// What the op depends on besides its operands.
  Axes axes;
};

inline constexpr std::array kOps{
#define TUFF_OP_INFO(id, name, kind, signature, axes) OpInfo{Op::id, name, OpKind::kind, signature, axes},
    TUFF_OPS(TUFF_OP_INFO)
#undef TUFF_OP_INFO
};

constexpr const OpInfo& infoOf(Op op) { return kOps[static_cast<size_t>(op)]; }

}  // namespace tuff::ir
