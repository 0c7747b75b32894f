#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace halprof {

// Values by 64-bit id. Every dispatch passes through one, where std::unordered_map took a third of
// the collector's time (test/bench/record.js). Add and Remove invalidate pointers to values.
template <typename Value>
class IdTable {
 public:
  size_t size() const { return values_.size() - free_.size(); }

  // A place for the id's value, which holds anything. Null if the id has one.
  Value* Add(uint64_t id) {
    if (2 * size() >= slots_.size()) Grow();
    Slot& slot = slots_[Search(id)];
    if (slot.place != kEmpty) return nullptr;
    if (free_.empty()) {
      free_.push_back(static_cast<uint32_t>(values_.size()));
      values_.emplace_back();
    }
    slot = {id, free_.back()};
    free_.pop_back();
    return &values_[slot.place];
  }

  Value* Find(uint64_t id) {
    const uint32_t place = slots_.empty() ? kEmpty : slots_[Search(id)].place;
    return place == kEmpty ? nullptr : &values_[place];
  }

  // The id must have a value.
  void Remove(uint64_t id) {
    const size_t mask = slots_.size() - 1;
    size_t gap = Search(id);
    free_.push_back(slots_[gap].place);
    // A search stops at a gap, so the ids that were pushed past this one move up.
    for (size_t at = (gap + 1) & mask; slots_[at].place != kEmpty; at = (at + 1) & mask) {
      if (((at - Home(slots_[at].id)) & mask) >= ((at - gap) & mask))
        slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = {};
    if (size() == 0 && slots_.size() > kMaxIdleSlots) *this = {};
  }

  // In no order.
  std::vector<const Value*> Values() const {
    std::vector<const Value*> values;
    for (auto slot = slots_.begin(); values.size() < size(); ++slot) {
      if (slot->place != kEmpty) values.push_back(&values_[slot->place]);
    }
    return values;
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  // A table that has grown past this frees its memory once it is empty.
  static constexpr size_t kMaxIdleSlots = 1 << 15;

  struct Slot {
    uint64_t id = 0;
    uint32_t place = kEmpty;  // In `values_`.
  };

  size_t Home(uint64_t id) const {
    return id * 0x9E3779B97F4A7C15 >> (64 - __builtin_ctzll(slots_.size()));
  }

  // The slot that has the id, or else the empty one where it belongs.
  size_t Search(uint64_t id) const {
    size_t at = Home(id);
    while (slots_[at].place != kEmpty && slots_[at].id != id) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void Grow() {
    std::vector<Slot> old(std::max<size_t>(16, 2 * slots_.size()));
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.place != kEmpty) slots_[Search(slot.id)] = slot;
    }
  }

  std::vector<Slot> slots_;  // A power of two, and at most half full.
  std::vector<Value> values_;
  std::vector<uint32_t> free_;
};

}  // namespace halprof
