#pragma once

#include <mpi.h>

#include <span>

// Every rank of `comm` calls this. It sends `sent` to rank + 1, and fills `received` with what
// rank - 1 sent. The ranks form a ring: the last sends to rank 0, and a lone rank to itself.
//
// Both spans have one length, the same on all ranks, from 0 to 10 million. They do not overlap.
void ring_shift(std::span<const double> sent, std::span<double> received, MPI_Comm comm);
