#include "ui/state/file_kinds.h"

#include "core/casefile/case_file.h"
#include "core/formats/tensor_file.h"
#include "core/hunt/hunt_file.h"

#include <QFileInfo>

namespace sleuth {

bool isCase(const QString& path) {
    return path.endsWith(".sleuth") || isCaseFile(path.toStdString());
}

bool isHunt(const QString& path) {
    const QFileInfo file(path);
    return file.isDir() ? QFileInfo::exists(path + "/" + huntFileName) : file.suffix() == "json";
}

bool holdsTensors(const QString& path) {
    static const QStringList suffixes{"npy", "npz", "safetensors", "pt", "pth", "pt2", "csv", "tsv", "txt", "log"};
    const QFileInfo file(path);
    return file.isDir() || (file.exists() && suffixes.contains(file.suffix())) ||
           (!isCase(path) && isBinaryTensorFile(path.toStdString()));
}

} // namespace sleuth
