#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/learners/paper/pixel_set.h"
#include "core/learners/paper/query.h"
#include "core/learners/paper/staircase.h"

namespace bocage::paper {

// A picture's viewers of each relation, found when first asked for. Trees ask about the same ones.
class ViewerCache {
 public:
  // `picture` must outlive the use of this cache.
  void Reset(const CodeSets& picture);

  // Valid until the next call.
  const PixelSet& ViewersOf(Relation relation);

 private:
  const CodeSets* picture_ = nullptr;
  std::array<uint16_t, kRelations> places_{};  // In sets_, from one.
  // In order of first use, so that the same few stay in the processor's cache.
  std::vector<PixelSet> sets_;
  uint16_t used_ = 0;
};

// The graph that a picture's "yes" answers have built, and where it lies in that picture.
//
// Instances are never listed. Each vertex has a domain of pixels, and since the graph has no cycle,
// arc consistency leaves exactly the pixels that belong to some instance. It is enforced lazily:
// changes propagate only towards the focus, the vertex last asked about.
class Arrangement {
 public:
  static constexpr int kMaxVertices = 64;

  // Starts again with an empty graph. `picture` must outlive the use of this arrangement.
  // A `cache`, if given, is of the same picture.
  void Reset(const CodeSets& picture, ViewerCache* cache = nullptr);

  // Answers exactly, and on "yes" adds the query's new vertex to the graph.
  bool Ask(Query query);

  int size() const { return static_cast<int>(vertices_.size()); }

  // The earlier vertex that one after the first is tied to.
  int parent(int vertex) const { return vertices_[vertex].parent; }

  // The pixels that a vertex takes in some instance. Both are valid until the next Ask.
  const PixelSet& Domain(int vertex);
  const Outline& OutlineOf(int vertex);

  // An instance, a pixel for each vertex, that starts at a pixel of Domain(0) and has edges as
  // near to this length as may be.
  std::vector<Pixel> InstanceFrom(Pixel first, int edge_length);

 private:
  using VertexSet = uint64_t;

  struct Vertex {
    const PixelSet* domain;  // The picture's own set for the code, until it is first narrowed.
    int parent;
    Sector sector;  // Where this vertex lies, seen from its parent.
    VertexSet children = 0;
  };

  struct Workspace {
    PixelSet domain;
    Outline outline;
  };

  Workspace& WorkspaceOf(int vertex);
  void MoveFocus(int vertex);
  // Drops the pixels of `vertex` that have no partner in its neighbour `source`.
  void Revise(int vertex, int source, Sector towards_source);
  void Restrict(int vertex, const PixelSet& allowed, int source);

  const CodeSets* picture_ = nullptr;
  ViewerCache* cache_ = nullptr;
  std::vector<Vertex> vertices_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;  // Kept from one graph to the next.
  int focus_ = 0;
  VertexSet revise_parent_ = 0;
  VertexSet revise_child_ = 0;
  VertexSet outlined_ = 0;
};

}  // namespace bocage::paper
