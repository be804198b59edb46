#include "frontend/noise_file.h"

#include <fmt/format.h>

#include <cmath>

#include "frontend/input_limits.h"
#include "frontend/json_writer.h"

namespace tuff::frontend {
namespace {

using Normalisation = NoiseParameters::Normalisation;

constexpr int kMaxNarrowOctaves = 32;
constexpr double kMaxAmplitude = 1'000'000;

NoiseParameters readEarlierForm(const JsonCursor& root, const Game& game) {
  constexpr int kFurthestOctave = 512;
  if (root.isStrict() && !root.find("firstOctave") && root.find("base_octave")) {
    root.fail("missing field 'firstOctave'", "base_octave is the name from 26.3; --game chooses the version");
  }
  NoiseParameters parameters;
  const auto readOctave = [&] {
    parameters.firstOctave = root["firstOctave"].integer(-kFurthestOctave, kFurthestOctave);
    if (game.isBinary32 && std::abs(parameters.firstOctave) > kMaxNarrowOctaves)
      root["firstOctave"].fail(fmt::format("from 26.3 the first octave must be within ±{}", kMaxNarrowOctaves));
  };
  const auto checkCount = [&] {
    const size_t most = game.isBinary32 ? kMaxNarrowOctaves : kMaxOctaves;
    if (root["amplitudes"].list().size() > most)
      root["amplitudes"].fail(fmt::format("a noise may have at most {} octaves", most));
  };
  const auto readAmplitude = [&](const JsonCursor& amplitude) {
    parameters.amplitudes.push_back(amplitude.number());
    if (game.isBinary32 && (amplitude.number() < 0 || amplitude.number() > kMaxAmplitude))
      amplitude.fail(fmt::format("from 26.3 an amplitude must be from 0 to {}", kMaxAmplitude));
  };
  attemptEach(readOctave, checkCount, [&] { attemptForEach(root["amplitudes"].list(), readAmplitude); });
  if (game.isBinary32 && parameters.amplitudes.empty()) parameters.amplitudes = {0};
  return parameters;
}

Normalisation readNormalisation(const std::optional<JsonCursor>& value) {
  if (!value) return Normalisation::On;
  if (value->is(Json::Kind::Boolean)) return value->boolean() ? Normalisation::On : Normalisation::Off;
  if ((*value)->text != "legacy") value->failExpecting(R"(true, false or "legacy")");
  return Normalisation::Legacy;
}

NoiseParameters readLaterForm(const JsonCursor& root) {
  if (!root.find("base_octave") && root.find("firstOctave")) {
    root.fail("missing field 'base_octave'",
              "firstOctave is the name before 26.3; 'tuff export --game 26.3' upgrades a pack");
  }
  NoiseParameters parameters;
  const auto readCount = [&] {
    const size_t count = root.find("octave_count") ? root["octave_count"].integer(1, kMaxNarrowOctaves) : 1;
    const std::optional<JsonCursor> listed = root.find("amplitude_modifiers");
    const size_t modifiers = listed ? listed->list().size() : 0;
    if (modifiers == 0) parameters.amplitudes.assign(count, 1);
    if (modifiers != 0 && modifiers != count)
      listed->fail(fmt::format("there are {} modifiers, and octave_count is {}", modifiers, count));
  };
  const auto readModifiers = [&] {
    if (!root.find("amplitude_modifiers")) return;
    attemptForEach(root["amplitude_modifiers"].list(), [&](const JsonCursor& modifier) {
      parameters.amplitudes.push_back(modifier.number(0, kMaxAmplitude));
    });
  };
  attemptEach([&] { parameters.firstOctave = root["base_octave"].integer(-kMaxNarrowOctaves, kMaxNarrowOctaves); },
              [&] {
                if (const auto base = root.find("base_amplitude"))
                  parameters.baseAmplitude = base->number(1e-5F, kMaxAmplitude);
              },
              readCount, readModifiers, [&] { parameters.normalisation = readNormalisation(root.find("normalize")); });
  return parameters;
}

}  // namespace

NoiseParameters readNoiseParameters(const Document& document, const Game& game) {
  const JsonCursor root(document);
  const bool isLater = root.isStrict() ? game.format >= kFormat26_3 : game.isBinary32 && root.find("base_octave");
  return isLater ? readLaterForm(root) : readEarlierForm(root, game);
}

Json writeNoiseParameters(const NoiseParameters& noise, int format) {
  Json amplitudes = json::list({});
  for (double amplitude : noise.amplitudes) amplitudes.items.push_back(json::number(amplitude));
  if (format < kFormat26_3)
    return json::object({{"firstOctave", json::number(noise.firstOctave)}, {"amplitudes", amplitudes}});
  return json::object({{"base_octave", json::number(noise.firstOctave)},
                       {"octave_count", json::number(static_cast<double>(noise.amplitudes.size()))},
                       {"base_amplitude", json::number(noise.baseAmplitude)},
                       {"amplitude_modifiers", amplitudes},
                       {"normalize", noise.normalisation == Normalisation::Legacy
                                         ? json::string("legacy")
                                         : json::boolean(noise.normalisation == Normalisation::On)}});
}

}  // namespace tuff::frontend
