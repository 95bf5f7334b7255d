#include "core/learners/paper/arrangement.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace bocage::paper {
namespace {

constexpr uint64_t Bit(int vertex) { return uint64_t{1} << vertex; }

// Removes a vertex from a set, and returns whether it was there.
bool Take(uint64_t& set, int vertex) {
  return (std::exchange(set, set & ~Bit(vertex)) & Bit(vertex)) != 0;
}

}  // namespace

void ViewerCache::Reset(const CodeSets& picture) {
  picture_ = &picture;
  places_.fill(0);
  used_ = 0;
}

const PixelSet& ViewerCache::ViewersOf(Relation relation) {
  uint16_t& place = places_[relation];
  if (place == 0) {
    place = ++used_;
    if (sets_.size() < used_) sets_.emplace_back();
    FindViewers((*picture_)[CodeOf(relation)], SectorOf(relation), sets_[place - 1]);
  }
  return sets_[place - 1];
}

void Arrangement::Reset(const CodeSets& picture, ViewerCache* cache) {
  cache_ = cache;
  picture_ = &picture;
  vertices_.clear();
  focus_ = 0;
  revise_parent_ = revise_child_ = outlined_ = 0;
}

bool Arrangement::Ask(Query query) {
  const PixelSet& targets = (*picture_)[CodeOf(query.relation)];
  const Sector sector = SectorOf(query.relation);
  PixelSet found;
  if (cache_ == nullptr) FindViewers(targets, sector, found);
  const PixelSet& viewers = cache_ == nullptr ? found : cache_->ViewersOf(query.relation);
  if (vertices_.empty()) {
    if (!Intersects((*picture_)[query.from], viewers)) return false;
    vertices_.push_back({.domain = &(*picture_)[query.from], .parent = -1});
  } else if (!Intersects(*vertices_[query.from].domain, viewers) ||
             !Intersects(Domain(query.from), viewers)) {
    // Domains only shrink, so a stale one can already say "no".
    return false;
  }
  const int added = size();
  vertices_.push_back({.domain = &targets, .parent = focus_, .sector = sector});
  Restrict(focus_, viewers, added);
  vertices_[focus_].children |= Bit(added);
  revise_child_ |= Bit(added);
  return true;
}

const PixelSet& Arrangement::Domain(int vertex) {
  MoveFocus(vertex);
  return *vertices_[vertex].domain;
}

const Outline& Arrangement::OutlineOf(int vertex) {
  const PixelSet& domain = Domain(vertex);
  Outline& outline = WorkspaceOf(vertex).outline;
  if ((outlined_ & Bit(vertex)) == 0) TraceOutline(domain, outline);
  outlined_ |= Bit(vertex);
  return outline;
}

Arrangement::Workspace& Arrangement::WorkspaceOf(int vertex) {
  while (std::ssize(workspaces_) <= vertex) workspaces_.push_back(std::make_unique<Workspace>());
  return *workspaces_[vertex];
}

void Arrangement::MoveFocus(int vertex) {
  // A parent comes before its children, so the later of two vertices is never above the other.
  for (; focus_ > vertex; focus_ = parent(focus_)) {
    if (Take(revise_parent_, focus_)) Revise(parent(focus_), focus_, vertices_[focus_].sector);
  }
  if (focus_ == vertex) return;
  MoveFocus(parent(vertex));
  if (Take(revise_child_, vertex)) Revise(vertex, focus_, vertices_[vertex].sector.Reversed());
  focus_ = vertex;
}

void Arrangement::Revise(int vertex, int source, Sector towards_source) {
  PixelSet viewers;
  FindViewers(*vertices_[source].domain, towards_source, viewers);
  Restrict(vertex, viewers, source);
}

void Arrangement::Restrict(int vertex, const PixelSet& allowed, int source) {
  PixelSet& domain = WorkspaceOf(vertex).domain;
  if (!Narrow(*std::exchange(vertices_[vertex].domain, &domain), allowed, domain)) return;
  // The removed pixels supported none in `source`, so every neighbour but that one must be revised.
  if (source != parent(vertex)) revise_parent_ |= Bit(vertex);
  revise_child_ |= vertices_[vertex].children & ~Bit(source);
  outlined_ &= ~Bit(vertex);
}

std::vector<Pixel> Arrangement::InstanceFrom(Pixel first, int edge_length) {
  std::vector<Pixel> instance = {first};
  for (int vertex = 1; vertex < size(); ++vertex) {
    const Pixel from = instance[parent(vertex)];
    PixelSet origin{};
    origin.Insert(from.x, from.y);
    PixelSet choices;
    FindViewers(origin, vertices_[vertex].sector.Reversed(), choices);
    Narrow(choices, Domain(vertex), choices);
    instance.push_back(std::ranges::min(choices.Pixels(), {}, [&](Pixel to) {
      return std::abs(std::abs(to.x - from.x) + std::abs(to.y - from.y) - edge_length);
    }));
  }
  return instance;
}

}  // namespace bocage::paper
