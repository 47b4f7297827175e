#pragma once

#include "core/launch/prerequisites.h"
#include "core/launch/scenario_cards.h"
#include "ui/support/latest_job.h"

#include <QListWidget>

#include <set>

namespace sleuth {

/// The built-in scenarios as cards, grouped by kind. Those that this machine cannot run say why.
class Gallery : public QListWidget {
    Q_OBJECT
public:
    Gallery();

    [[nodiscard]] static QStringList kindNames();
    /// Shows only the cards that have each of these in their name, title, cause or kind.
    void search(const QStringList& words);
    /// The name of the best scenario to begin with, of those that can run here.
    [[nodiscard]] QString firstStep() const;

Q_SIGNALS:
    void chosen(const QString& name);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    class Delegate;

    /// Null for a heading.
    [[nodiscard]] const ScenarioCard* cardAt(const QModelIndex& index) const;
    [[nodiscard]] bool showsTwin(const ScenarioCard& card) const { return switched_.contains(&card); }
    void fill();
    void describeCard(QListWidgetItem& item, const ScenarioCard& card) const;
    void flip(const QModelIndex& index);
    void choose(const QModelIndex& index);

    const std::vector<ScenarioCard> cards_ = scenarioCards();
    std::set<const ScenarioCard*> switched_;
    std::vector<Prerequisite> checked_;
    QStringList words_;
    LatestJob checking_;
};

} // namespace sleuth
