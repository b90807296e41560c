#pragma once

#include "cluster/messages.hpp"
#include "formats/input_files.hpp"

/// Files that the coordinator lists and workers open, by the same path.
namespace rowpipe::cluster {

/// Throws for what no other machine could read, such as a pipe.
Piece piece_of(const FileRange& range);

/// Opening it throws unless this machine sees the file as the coordinator did.
FileRange range_of(const Piece& piece);

bool sees(const Piece& piece);

/// Throws unless this machine sees the path.
void check_witness(const Witness& witness);

}  // namespace rowpipe::cluster
