#pragma once

#include "core/launch/prerequisites.h"
#include "ui/support/entry_list.h"
#include "ui/support/latest_job.h"

namespace sleuth {

/// The built-in scenarios. Each entry's Qt::UserRole is its name. Those that this machine cannot run say why.
class Gallery : public EntryList {
public:
    Gallery();

private:
    void fill(const std::vector<Prerequisite>& checked);

    LatestJob checking_;
};

} // namespace sleuth
