#include "paddle/inference/lanes.h"

#include <algorithm>
#include <map>
#include <utility>

namespace pir {

struct Lanes::Lane {
  const Feed* Find(size_t input) const {
    const auto found = feeds.find(input);
    return found != feeds.end() ? &found->second : nullptr;
  }

  std::weak_ptr<void> thread;  // Expires with the thread, whose id may then be used again.
  std::map<size_t, Feed> feeds;
  std::map<size_t, Ints> announced;
  std::shared_ptr<const Tensors> outputs;
  uint64_t fed = 0;
  uint64_t ran = 0;
};

const std::shared_ptr<Lanes::Lane>& Lanes::Mine() {
  thread_local const std::shared_ptr<void> this_thread = std::make_shared<char>();
  for (const auto& lane : lanes_) {
    if (!lane->thread.owner_before(this_thread) && !this_thread.owner_before(lane->thread)) {
      return lane;
    }
  }
  Prune();
  return lanes_.emplace_back(std::make_shared<Lane>(Lane{.thread = this_thread}));
}

void Lanes::Prune() {
  for (size_t i = lanes_.size(); i-- > 0;) {
    const Lane& lane = *lanes_[i];
    const auto is_latest = [&](const auto& feed) { return Latest(feed.first) == &feed.second; };
    if (lane.thread.expired() && std::ranges::none_of(lane.feeds, is_latest)) {
      lanes_.erase(lanes_.begin() + i);
    }
  }
}

Tensor Lanes::Recycle(size_t input) {
  const Feed* feed = Mine()->Find(input);
  return feed != nullptr && !feed->borrowed && feed->value.is_unique() ? feed->value : Tensor();
}

void Lanes::SetInput(size_t input, Tensor value, bool borrowed) {
  Lane& mine = *Mine();
  mine.fed = ++clock_;
  mine.feeds[input] = {std::move(value), borrowed, mine.fed};
  mine.announced.erase(input);
}

void Lanes::Announce(size_t input, Ints shape) { Mine()->announced[input] = std::move(shape); }

std::optional<Ints> Lanes::Announced(size_t input) {
  const Lane& mine = *Mine();
  const auto found = mine.announced.find(input);
  return found != mine.announced.end() ? std::optional(found->second) : std::nullopt;
}

std::shared_ptr<Lanes::Lane> Lanes::Feeder(const Lane& mine, size_t input) const {
  if (mine.fed > mine.ran) return nullptr;
  std::shared_ptr<Lane> feeder;
  uint64_t newest = mine.ran;
  for (const auto& lane : lanes_) {
    const Feed* feed = lane->Find(input);
    if (feed == nullptr || feed->time <= std::max(newest, lane->ran)) continue;
    feeder = lane;
    newest = feed->time;
  }
  return feeder;
}

const Lanes::Feed* Lanes::Latest(size_t input) const {
  const Feed* latest = nullptr;
  for (const auto& lane : lanes_) {
    const Feed* feed = lane->Find(input);
    if (feed != nullptr && (latest == nullptr || feed->time > latest->time)) latest = feed;
  }
  return latest;
}

const Lanes::Feed* Lanes::Choose(const Lane& mine, size_t input) const {
  if (const auto feeder = Feeder(mine, input)) return feeder->Find(input);
  const Feed* own = mine.Find(input);
  return own != nullptr ? own : Latest(input);
}

Tensor Lanes::Input(size_t input) {
  const Feed* feed = Choose(*Mine(), input);
  return feed != nullptr ? feed->value : Tensor();
}

Tensor Lanes::Output(size_t output) {
  const auto& own = Mine()->outputs;
  const auto& outputs = own ? own : latest_outputs_;
  return outputs ? (*outputs)[output] : Tensor();
}

Lanes::Ticket Lanes::BeginRun(size_t num_inputs) {
  const std::shared_ptr<Lane> mine = Mine();
  Ticket ticket{.inputs = Tensors(num_inputs), .readers = {mine}};
  for (size_t input = 0; input < num_inputs; ++input) {
    const Feed* feed = Choose(*mine, input);
    if (feed == nullptr) continue;
    ticket.inputs[input] = feed->value;
    if (feed->borrowed) ticket.borrowed.push_back(feed->value.data());
    if (auto feeder = Feeder(*mine, input)) {
      mine->feeds[input] = *feed;  // So that the run can be repeated.
      ticket.readers.push_back(std::move(feeder));
    }
  }
  mine->ran = ++clock_;
  return ticket;
}

void Lanes::EndRun(const Ticket& ticket, Tensors outputs) {
  latest_outputs_ = std::make_shared<const Tensors>(std::move(outputs));
  for (const auto& reader : ticket.readers) reader->outputs = latest_outputs_;
}

}  // namespace pir
