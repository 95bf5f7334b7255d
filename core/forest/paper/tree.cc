#include "core/forest/paper/tree.h"

#include <algorithm>

namespace bocage::paper {
namespace {

// Whether the nodes form one tree, in order, whose queries name vertices that exist.
bool IsWellFormed(const Tree& tree) {
  struct Branch {
    uint32_t node;
    int vertices;
  };
  std::vector<Branch> pending = {{0, 0}};
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    if (pending.empty() || pending.back().node != index) return false;
    const int vertices = pending.back().vertices;
    pending.pop_back();
    const Tree::Node& node = tree.nodes[index];
    if (node.shares > 0) {
      if (uint64_t{node.next} + node.shares > tree.shares.size()) return false;
      continue;
    }
    if (node.query.from >= (vertices == 0 ? CodeTree::kCodes : vertices) ||
        node.query.relation >= kRelations || vertices >= Arrangement::kMostVertices) {
      return false;
    }
    pending.push_back({node.next, std::max(vertices, 1) + 1});
    pending.push_back({index + 1, vertices});
  }
  return pending.empty();
}

}  // namespace

std::span<const Tree::Share> Tree::Walk(Arrangement& arrangement) const {
  const Node* node = nodes.data();
  while (node->shares == 0) node = arrangement.Ask(node->query) ? &nodes[node->next] : node + 1;
  return std::span(shares).subspan(node->next, node->shares);
}

void Tree::Write(ByteWriter& writer) const {
  writer.PutVector(nodes);
  writer.PutVector(shares);
}

Tree Tree::Read(ByteReader& reader, int class_count) {
  Tree tree{.nodes = reader.GetVector<Node>(), .shares = reader.GetVector<Share>()};
  reader.Require(IsWellFormed(tree));
  for (const Share share : tree.shares) {
    reader.Require(share.label < class_count && share.pictures > 0);
  }
  return tree;
}

void Trees::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint32_t>(trees.size()));
  for (const Tree& tree : trees) tree.Write(writer);
}

Trees Trees::Read(ByteReader& reader, int class_count) {
  Trees read;
  for (uint32_t left = reader.GetCount(sizeof(Tree::Node)); left > 0 && reader.ok(); --left) {
    read.trees.push_back(Tree::Read(reader, class_count));
  }
  reader.Require(!read.trees.empty());
  return read;
}

}  // namespace bocage::paper
