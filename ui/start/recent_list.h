#pragma once

#include "ui/support/entry_list.h"

namespace sleuth {

/// Results that can be gone back to, then the files that were opened or saved last.
/// Each entry's Qt::UserRole says what to open.
class RecentList : public EntryList {
public:
    struct Result {
        QString key;
        QString name;
        /// Such as "16 runs".
        QString extent;
    };

    RecentList();

    /// A lesson's script is left out, since the list of lessons leads to it.
    void addFile(const QString& path);
    void removeFile(const QString& path);
    void setResults(std::vector<Result> results);

private:
    void fill();

    std::vector<Result> results_;
};

} // namespace sleuth
