// A right answer to the exercise `chorus` that uses every kind of call that the harness follows.
#include <array>
#include <cassert>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "chorus.hpp"

namespace {

struct Ring {
  MPI_Comm comm;
  int rank;
  int size;
  int next;
  int previous;
};

void complete_in_every_way(const Ring& ring) {
  for (int way = 0; way < 6; ++way) {
    int received = -1;
    std::array<MPI_Request, 3> requests{MPI_REQUEST_NULL};
    std::array<MPI_Status, 3> statuses{};
    std::array<int, 3> indices{};
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, way, ring.comm, &requests[1]);
    MPI_Isend(&ring.rank, 1, MPI_INT, ring.next, way, ring.comm, &requests[2]);
    for (int flag = 0, count = 0; count != MPI_UNDEFINED || flag == 0;) {
      flag = 1;
      if (way == 0) {
        MPI_Waitany(3, requests.data(), &count, MPI_STATUS_IGNORE);
      } else if (way == 1) {
        MPI_Waitsome(3, requests.data(), &count, indices.data(), statuses.data());
      } else if (way == 2) {
        MPI_Testany(3, requests.data(), &count, &flag, MPI_STATUS_IGNORE);
      } else if (way == 3) {
        MPI_Testsome(3, requests.data(), &count, indices.data(), MPI_STATUSES_IGNORE);
      } else {
        count = MPI_UNDEFINED;
        way == 4 ? MPI_Testall(3, requests.data(), &flag, statuses.data())
                 : MPI_Waitall(3, requests.data(), statuses.data());
        assert(flag == 0 || statuses[1].MPI_SOURCE == ring.previous);
      }
    }
    assert(received == ring.previous && requests[2] == MPI_REQUEST_NULL);
  }
}

void probe_and_buffer(const Ring& ring) {
  const std::vector<double> sent(5000 + ring.rank, ring.rank);
  std::vector<char> room(100'000);
  MPI_Buffer_attach(room.data(), static_cast<int>(room.size()));
  for (int tag = 0; tag < 2; ++tag) {
    MPI_Bsend(sent.data(), static_cast<int>(sent.size()), MPI_DOUBLE, ring.next, tag, ring.comm);
  }
  MPI_Status status;
  MPI_Message message = MPI_MESSAGE_NULL;
  int count = 0;
  MPI_Mprobe(ring.previous, 1, ring.comm, &message, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  assert(count == 5000 + ring.previous);
  std::vector<double> received(6000, -1);
  MPI_Mrecv(received.data(), count, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
  for (int found = 0; found == 0;) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, ring.comm, &found, &status);
  }
  MPI_Recv(received.data(), 6000, MPI_DOUBLE, status.MPI_SOURCE, 0, ring.comm, &status);
  assert(received[count - 1] == ring.previous && received[count] == -1);
  void* address = nullptr;
  MPI_Buffer_detach(&address, &count);
}

void persist_cancel_and_derive(const Ring& ring) {
  MPI_Datatype column = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  std::array<int, 4> grid{};
  std::array<MPI_Request, 2> requests{};
  MPI_Send_init(grid.data(), 1, column, ring.next, 7, ring.comm, requests.data());
  MPI_Recv_init(&grid[1], 1, column, ring.previous, 7, ring.comm, &requests[1]);
  MPI_Type_free(&column);
  for (int step = 0; step < 2; ++step) {
    grid[2] = ring.rank + step;
    MPI_Startall(2, requests.data());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    assert(grid[3] == ring.previous + step);
  }
  MPI_Request_free(requests.data());
  MPI_Request_free(&requests[1]);

  MPI_Status status;
  int cancelled = 0;
  MPI_Irecv(grid.data(), 1, MPI_INT, MPI_ANY_SOURCE, 99, ring.comm, requests.data());
  MPI_Cancel(requests.data());
  MPI_Wait(requests.data(), &status);
  MPI_Test_cancelled(&status, &cancelled);
  assert(cancelled != 0);

  // No partner: the buffers stay the caller's, and may be the same.
  MPI_Sendrecv(grid.data(), 1, MPI_INT, MPI_PROC_NULL, 0, grid.data(), 1, MPI_INT, MPI_PROC_NULL, 0,
               ring.comm, &status);
  assert(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
}

// A reply shows that the freed transfers are over, and the request outlives its communicator.
void free_active_requests(const Ring& ring) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(ring.comm, &copy);
  int sent = ring.rank;
  int received = -1;
  std::array<MPI_Request, 2> requests{};
  MPI_Recv_init(&received, 1, MPI_INT, ring.previous, 0, copy, requests.data());
  MPI_Rsend_init(&sent, 1, MPI_INT, ring.next, 0, copy, &requests[1]);
  MPI_Comm_free(&copy);
  for (MPI_Request& request : requests) {
    MPI_Start(&request);
    MPI_Request_free(&request);
    MPI_Barrier(ring.comm);
  }
  MPI_Barrier(ring.comm);  // The receiver may have entered the last one before the send began.
  sent = received;
  assert(sent == ring.previous);

  // No reply follows these.
  static const int constant = 1;
  MPI_Isend(&constant, 1, MPI_INT, ring.next, 50, ring.comm, requests.data());
  MPI_Irecv(nullptr, 0, MPI_INT, ring.previous, 51, ring.comm, &requests[1]);
  MPI_Request_free(requests.data());
  MPI_Request_free(&requests[1]);
  MPI_Recv(&received, 1, MPI_INT, ring.previous, 50, ring.comm, MPI_STATUS_IGNORE);
  MPI_Send(nullptr, 0, MPI_INT, ring.next, 51, ring.comm);
}

MPI_Datatype struct_type(std::vector<MPI_Aint> offsets, std::vector<MPI_Datatype> types) {
  const std::vector<int> lengths(types.size(), 1);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(static_cast<int>(types.size()), lengths.data(), offsets.data(),
                         types.data(), &type);
  MPI_Type_commit(&type);
  return type;
}

// None of these is a datatype that fails to describe its buffer.
void view_memory_in_every_way(const Ring& ring) {
  enum class Colour : std::uint32_t { red };
  struct Empty {};
  struct Item : Empty {
    std::array<float, 2> position;
    Colour colour;
    std::complex<double> phase;
    union {
      int whole;
      float real;
    };
  };
  std::array<Item, 3> items{};
  MPI_Datatype part =
      struct_type({4, offsetof(Item, colour), offsetof(Item, phase), offsetof(Item, real)},
                  {MPI_FLOAT, MPI_INT, MPI_CXX_DOUBLE_COMPLEX, MPI_FLOAT});
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(part, 0, sizeof(Item), &item);
  MPI_Type_commit(&item);
  MPI_Bcast(items.data(), 3, item, 0, ring.comm);
  MPI_Bcast(&items, sizeof items, MPI_BYTE, 0, ring.comm);
  MPI_Bcast(&items[0].phase, 2, MPI_DOUBLE, 0, ring.comm);

  __extension__ __int128 wide = 0;
  MPI_Bcast(&wide, 2, MPI_INT64_T, 0, ring.comm);

  // Two variables, from the address of the first.
  double low = ring.rank;
  long long steps = ring.rank;
  std::array<MPI_Aint, 2> addresses{};
  MPI_Get_address(&low, addresses.data());
  MPI_Get_address(&steps, &addresses[1]);
  MPI_Datatype both = struct_type({0, addresses[1] - addresses[0]}, {MPI_DOUBLE, MPI_INT64_T});
  MPI_Bcast(&low, 1, both, 0, ring.comm);
  assert(steps == 0);

  // One member of each struct in an array, from the address of the first.
  struct Body {
    std::pair<double, int> nearest;
    float mass;
  };
  std::array<Body, 3> bodies{};
  MPI_Datatype nearest = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_DOUBLE_INT, 0, sizeof(Body), &nearest);
  MPI_Type_commit(&nearest);
  MPI_Bcast(&bodies[0].nearest, 3, nearest, 0, ring.comm);

  std::pair<double, int> best(ring.rank, ring.rank);
  MPI_Bcast(&best.first, 1, MPI_DOUBLE_INT, 0, ring.comm);
  MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, ring.comm);
  std::array<char, 64> packed{};
  MPI_Sendrecv(&best, 1, MPI_DOUBLE_INT, ring.next, 0, packed.data(), 64, MPI_PACKED, ring.previous,
               0, ring.comm, MPI_STATUS_IGNORE);
  for (MPI_Datatype type : {part, item, both, nearest}) {
    MPI_Type_free(&type);
  }
}

// The bytes beside a buffer that is in use, and between its elements, stay the program's.
void work_beside_transfers(const Ring& ring) {
  MPI_Datatype alternate = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_SHORT, &alternate);
  MPI_Type_commit(&alternate);
  std::vector<short> cells(4, 1);
  const std::vector<short> sent(2, 7);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(cells.data(), 1, alternate, ring.previous, 0, ring.comm, &request);
  std::memcpy(&cells[1], sent.data(), sizeof(short));
  cells[3] += cells[1];
  MPI_Send(sent.data(), 2, MPI_SHORT, ring.next, 0, ring.comm);
  for (int done = 0; done == 0;) {
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  }
  assert(cells[2] == 7 && cells[3] == 8);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Type_free(&alternate);
}

void talk_to_neighbours(const Ring& ring) {
  MPI_Comm graph = MPI_COMM_NULL;
  MPI_Dist_graph_create_adjacent(ring.comm, 1, &ring.previous, MPI_UNWEIGHTED, 1, &ring.next,
                                 MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
  std::array<int, 2> heard = {-1, -1};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ineighbor_alltoall(&ring.rank, 1, MPI_INT, heard.data(), 1, MPI_INT, graph, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  assert(heard[0] == ring.previous);
  MPI_Comm_free(&graph);

  MPI_Comm line = MPI_COMM_NULL;
  const int periodic = 0;
  MPI_Cart_create(ring.comm, 1, &ring.size, &periodic, 0, &line);
  std::array<int, 2> expected{};
  MPI_Cart_shift(line, 0, 1, expected.data(), &expected[1]);
  heard.fill(MPI_PROC_NULL);
  MPI_Neighbor_allgather(&ring.rank, 1, MPI_INT, heard.data(), 1, MPI_INT, line);
  assert(heard == expected);
  MPI_Comm_free(&line);
}

void work_together(const Ring& ring) {
  const auto [comm, rank, size, next, previous] = ring;
  std::vector<int> counts(size);
  std::vector<int> starts(size);
  std::iota(counts.begin(), counts.end(), 0);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<int> all(size * size, rank);
  std::vector<int> own(size, rank);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all.data(), counts.data(), starts.data(),
                 MPI_INT, comm);
  const bool is_root = rank == size - 1;
  MPI_Scatterv(all.data(), is_root ? counts.data() : nullptr, starts.data(), MPI_INT,
               is_root ? MPI_IN_PLACE : own.data(), rank, MPI_INT, size - 1, comm);
  MPI_Gather(is_root ? MPI_IN_PLACE : own.data(), 1, MPI_INT, all.data(), is_root ? 1 : -5,
             is_root ? MPI_INT : MPI_DATATYPE_NULL, size - 1, comm);
  MPI_Alltoall(own.data(), 1, MPI_INT, all.data(), 1, MPI_INT, comm);
  assert(all[next] == next);
  int sum = 1;
  MPI_Reduce_scatter_block(own.data(), &sum, 1, MPI_INT, MPI_MAX, comm);
  assert(sum == size - 1);
  MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  assert(sum == rank * (rank + 1) / 2);
  MPI_Reduce(is_root ? MPI_IN_PLACE : &sum, is_root ? &sum : nullptr, 1, MPI_INT, MPI_MIN, size - 1,
             comm);
  assert(!is_root || sum == 0);

  std::array<MPI_Request, 2> requests{};
  MPI_Ibarrier(comm, requests.data());
  MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_MAX, comm, &requests[1]);
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  assert(sum == size - 1);
}

void put_and_get(const Ring& ring) {
  std::array<int, 2> cells = {-1, ring.rank};
  int fetched = -1;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(cells.data(), sizeof cells, sizeof(int), MPI_INFO_NULL, ring.comm, &window);
  MPI_Win_fence(MPI_MODE_NOPUT, window);
  MPI_Win_fence(0, window);
  MPI_Put(&ring.rank, 1, MPI_INT, ring.next, 0, 1, MPI_INT, window);
  MPI_Get(&fetched, 1, MPI_INT, ring.next, 1, 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOPUT, window);
  MPI_Win_free(&window);
  assert(cells[0] == ring.previous && fetched == ring.next);

  int* counter = nullptr;
  const int one = 1;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, ring.comm, &counter, &window);
  assert(reinterpret_cast<std::uintptr_t>(counter) % alignof(long double) == 0);
  *counter = 0;
  MPI_Barrier(ring.comm);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Fetch_and_op(&one, &fetched, MPI_INT, 0, 0, MPI_SUM, window);
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
  assert(fetched >= 0 && fetched < ring.size);
}

// Each access is ordered after the last by another means.
void lock_and_flush(const Ring& ring) {
  std::array<int, 2> cells{};
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(cells.data(), sizeof cells, sizeof(int), MPI_INFO_NULL, ring.comm, &window);
  int count = 0;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Get(&count, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_flush(0, window);
  ++count;
  MPI_Put(&count, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_unlock(0, window);
  MPI_Barrier(ring.comm);
  assert(ring.rank > 0 || cells[0] == ring.size);

  MPI_Win_lock_all(0, window);
  MPI_Request request = MPI_REQUEST_NULL;
  count = ring.rank;
  MPI_Rput(&count, 1, MPI_INT, ring.next, 1, 1, MPI_INT, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  count = -1;
  MPI_Win_flush_all(window);
  MPI_Sendrecv_replace(&count, 1, MPI_INT, ring.next, 0, ring.previous, 0, ring.comm,
                       MPI_STATUS_IGNORE);
  int swapped = 0;
  MPI_Compare_and_swap(&count, &ring.previous, &swapped, MPI_INT, ring.rank, 1, window);
  MPI_Win_unlock_all(window);
  assert(swapped == ring.previous && cells[1] == -1);
  MPI_Win_free(&window);
}

void post_and_start(const Ring& ring) {
  std::vector<int> cells = {-1};
  MPI_Win window = MPI_WIN_NULL;
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Comm_group(ring.comm, &all);
  MPI_Win_create(cells.data(), sizeof(int), sizeof(int), MPI_INFO_NULL, ring.comm, &window);
  MPI_Win_post(all, 0, window);
  MPI_Win_start(all, 0, window);
  MPI_Put(&ring.rank, 1, MPI_INT, ring.next, 0, 1, MPI_INT, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  assert(cells[0] == ring.previous);
  cells = std::vector<int>();  // No rank can access it any more.
  MPI_Win_free(&window);
  MPI_Group_free(&all);
}

// The last cell is a flag, which says that the others have arrived.
void poll_a_window(const Ring& ring) {
  const std::vector<int> sent(8, 1);
  std::vector<int> cells(9);
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(cells.data(), 9 * sizeof(int), sizeof(int), MPI_INFO_NULL, ring.comm, &window);
  MPI_Win_lock_all(0, window);
  MPI_Put(sent.data(), 8, MPI_INT, ring.next, 0, 8, MPI_INT, window);
  MPI_Win_flush(ring.next, window);
  MPI_Put(sent.data(), 1, MPI_INT, ring.next, 8, 1, MPI_INT, window);
  MPI_Win_flush(ring.next, window);
  do {
    MPI_Win_sync(window);
  } while (cells[8] == 0);
  assert(cells[7] == 1);
  MPI_Win_unlock_all(window);
  MPI_Barrier(ring.comm);
  cells = std::vector<int>();  // Every rank has unlocked it.
  MPI_Win_free(&window);
}

Ring ring_of(MPI_Comm comm) {
  Ring ring{comm, 0, 0, 0, 0};
  MPI_Comm_rank(comm, &ring.rank);
  MPI_Comm_size(comm, &ring.size);
  ring.next = (ring.rank + 1) % ring.size;
  ring.previous = (ring.rank + ring.size - 1) % ring.size;
  return ring;
}

}  // namespace

int chorus(int x, MPI_Comm comm) {
  const Ring whole = ring_of(comm);
  if (whole.size != 1 && whole.size != 5) {
    return 2 * x;
  }
  // Two communicators whose ranks run backwards, and one with a shape.
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm circle = MPI_COMM_NULL;
  const int periodic = 1;
  MPI_Comm_split(comm, whole.rank % 2, -whole.rank, &half);
  MPI_Cart_create(comm, 1, &whole.size, &periodic, 1, &circle);
  for (MPI_Comm part : {half, circle}) {
    for (const auto use : {complete_in_every_way, probe_and_buffer, persist_cancel_and_derive,
                           view_memory_in_every_way, work_beside_transfers, talk_to_neighbours,
                           work_together, put_and_get, lock_and_flush, post_and_start}) {
      use(ring_of(part));
    }
    MPI_Comm_free(&part);
  }
  // Late, since fewer races are found after MPI_Win_sync.
  if (whole.size > 1) {
    poll_a_window(whole);
  }
  free_active_requests(whole);
  return 2 * x;
}
