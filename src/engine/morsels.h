// Taking a scan's morsels on all threads.
#pragma once

#include "base/parallel.h"
#include "values/batch.h"

namespace treefold {

using TakeBatch = std::function<void(Batch batch, std::size_t morsel)>;

// Stops early when `is_done`. What `take` makes of a batch counts toward the size of the next ones.
void drain(Scan& scan, MorselRun& run, const Context& context, const TakeBatch& take,
           const std::function<bool()>& is_done = {});

// Gives nothing at the end.
using NextBatch = std::function<std::optional<Batch>()>;

// As `drain`, on the caller's thread and at its pace.
NextBatch pull(std::shared_ptr<Scan> scan, const Context& context);

// Null when there is no more.
using NextScan = std::function<std::shared_ptr<Scan>()>;

// One scan after the other. Each is started when it is due, and let go with its last morsel.
std::unique_ptr<Scan> chain(NextScan next_scan);

}  // namespace treefold
