// Running a mapping one stage and one partition at a time, for a framework that schedules, shuffles and retries.
//
// The partitions of a dataset are consecutive pieces of it, and each has a number: its place. One Driver binds the
// mapping and gathers what happened. Each process that runs tasks has a Worker. What passes between them is bytes,
// which only the same build of Treefold reads. A task may be run again, and then gives the same rows to the same
// places. Each object is for one thread at a time.
#pragma once

#include <string_view>

#include "treefold/memory.h"

namespace treefold::partitions {

// What the framework must know of a job.
struct Outline {
  struct Source {
    std::string name;
    bool is_outside = false;  // its rows come from the framework, through `Worker::take_in`
    std::uint64_t bytes = 0;  // as stored; 0 if that is not known
  };
  // An input of which a partition needs only the rows that it looks up.
  struct Lookup {
    std::size_t input = 0;
    bool is_link = false;            // it must be routed, which counts the rows without a parent
    std::vector<std::size_t> needs;  // the other inputs that `Worker::wish` takes
  };
  enum class Kind : std::uint8_t {
    streaming,  // a partition of the first input, and the others whole or as looked up
    counting,   // a partition of its input, after a survey
    shuffle,    // a range of its input's keys, after a survey
    table,      // all of its inputs, in one place
    concat,     // the partitions of its inputs, one after the other; there is nothing to run
  };
  struct Stage {
    Kind kind = Kind::streaming;
    std::string output;
    std::vector<std::string> inputs;
    std::vector<Lookup> lookups;
  };

  std::size_t partitions = 1;  // of a source, and of what is shuffled
  std::vector<Source> sources;
  std::vector<Stage> stages;          // each after those that it reads
  std::vector<std::string> numbered;  // datasets that must go through a survey and `Worker::number`
  std::vector<std::string> written;   // the dataset of each target
  std::vector<std::string> kept;
  bool is_repeatable = true;  // false if a task that is run again could make other values
};

// Its members throw `Error`.
class Driver {
 public:
  // Refuses what cannot be done in partitions. The tables of `Settings::memory_sources` only give the schemas of the
  // sources from outside. A large input gets more than the `least` partitions, unless that is `exact`.
  Driver(const Mapping& mapping, const Keeping& keeping, const Settings& settings, std::size_t least, bool exact);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  // Removes all that was written and not published.
  ~Driver();

  [[nodiscard]] Outline outline() const;
  // What a Worker is made from.
  [[nodiscard]] std::string briefing() const;
  // No rows, with the schema that `Worker::give_out` has.
  [[nodiscard]] MemoryTable empty_table(const std::string& dataset) const;

  // One report for each task, however often it ran. Throws the first one's failure, unless types from a sample may
  // be at fault. Then it says false: the job is bound anew, and must start again from its outline and briefing.
  // Finding the types reads all of the input, until `cancel` is set.
  bool take_reports(const std::vector<std::string>& reports, const std::atomic<bool>* cancel = nullptr);
  // After the reports of a survey: what the workers need of it, and the size of the dataset in memory.
  [[nodiscard]] std::string totals(const std::string& dataset) const;
  [[nodiscard]] std::uint64_t bytes(const std::string& dataset) const;

  // After the last report. Puts the part files in their places.
  Summary publish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Some rows of a dataset, in order, made as they are taken. They are taken once.
struct Batches {
  struct Stream;
  std::shared_ptr<Stream> stream;
};

// Rows on their way to a place. Those for one place must arrive in the order of their origins, then of their making.
struct Parcel {
  std::size_t place = 0;
  std::string_view blocks;  // until the next one is asked for
};

// Each gives nothing at its end.
using Parcels = std::function<std::optional<Parcel>()>;
using Blocks = std::function<std::optional<std::string_view>()>;
using ArrowTables = std::function<std::optional<MemoryTable>()>;

// A task is `begin`, then a chain of these from a start to an end, then `report`. Nothing is done until the end is
// drawn on. A failure is not thrown: the end comes early, and the report has it. A stage and a target are named by
// their index in the outline. The worker must outlive what it gives.
class Worker {
 public:
  // The settings are this process's own, with the same `memory_sources` as the driver's.
  Worker(std::string_view briefing, Settings settings);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void begin(std::size_t place);
  [[nodiscard]] bool has_failed() const;
  std::string report();

  // Starts.

  Batches read(const std::string& source);
  // `partition` is what messages call these rows.
  Batches take_in(const std::string& source, std::size_t partition, ArrowTables tables);
  Batches unpack(const std::string& dataset, Blocks blocks);

  // Steps. Where there are several inputs, the first is drawn on after all the others, which go in their order.

  // Reports the rows' number, their size and a sample of their keys.
  Batches survey(const std::string& dataset, const Batches& rows);
  Batches number(const std::string& dataset, const Batches& rows, const std::string& totals);
  // `totals` are those of the input of a counting stage. If the stage `repeats` what the first place does with the
  // other inputs, it does not warn of that again.
  Batches run(std::size_t stage, const std::vector<Batches>& inputs, const std::string& totals, bool repeats);

  // Ends.

  // For the task's own place.
  Parcels pack(const Batches& rows);
  // For a shuffle.
  Parcels deal_by_range(std::size_t stage, const Batches& rows, const std::string& totals);
  // In runs of equal length.
  Parcels deal_evenly(const Batches& rows, const std::string& totals);
  // A lookup takes three tasks. The keys that a partition wants and the rows that the input offers meet by hash, and
  // from there each row goes to the `places` that want it. `inputs` has the first, and those that the lookup needs.
  Parcels wish(std::size_t stage, std::size_t lookup, const std::map<std::size_t, Batches>& inputs);
  Parcels offer(std::size_t stage, std::size_t lookup, const Batches& rows);
  Parcels route(std::size_t stage, std::size_t lookup, Blocks wishes, const Batches& offered, std::size_t places);
  // Gives no parcel.
  Parcels write(std::size_t target, const Batches& rows);
  ArrowTables give_out(const std::string& dataset, const Batches& rows);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace treefold::partitions
