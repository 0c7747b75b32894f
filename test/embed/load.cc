// Records queue events from many threads and processes. An event's submission id is its writer's
// thread id, and its payload length counts that writer's events.
//
//   threads COUNT EVENTS   that many threads at once, each of which prints its id
//   churn COUNT            short-lived threads; prints its own size before and after most of them
//   fork COUNT EVENTS      forks that many children while two threads record
#include <halprof.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace {

void Record(uint64_t serial) {
  halprof_queue_event_t event = {};
  event.size = sizeof event;
  event.type = HALPROF_DISPATCH;
  event.submission_id = gettid();
  event.payload_length = serial;
  halprof_queue_event(&event);
}

void PrintWriter(uint64_t events) {
  dprintf(1, "{\"pid\":%d,\"tid\":%d,\"events\":%lu}\n", getpid(), gettid(), events);
}

void Threads(int count, int events) {
  pthread_barrier_t all;
  pthread_barrier_init(&all, nullptr, count);
  std::vector<std::thread> threads;
  for (int t = 0; t < count; ++t) {
    threads.emplace_back([&] {
      pthread_barrier_wait(&all);
      for (int i = 0; i < events; ++i) Record(i);
      pthread_barrier_wait(&all);
      PrintWriter(events);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void PrintSize() {
  long pages = 0, resident = 0, mappings = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) mappings += line.find("halprof") != line.npos;
  const long descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  printf("{\"residentBytes\":%ld,\"mappings\":%ld,\"descriptors\":%ld}\n", resident * getpagesize(),
         mappings, descriptors);
}

// Every hundredth batch has more threads alive at once than the library keeps contexts for.
void Churn(int count) {
  for (int started = 0, batch = 0; started < count; ++batch) {
    const int size = std::min(batch % 100 == 0 ? 40 : 4, count - started);
    pthread_barrier_t all;
    pthread_barrier_init(&all, nullptr, size);
    std::vector<std::thread> threads;
    for (int t = 0; t < size; ++t) {
      threads.emplace_back([&all, serial = started++] {
        halprof_range_push("left open", 0);
        Record(serial);
        pthread_barrier_wait(&all);
      });
    }
    for (std::thread& thread : threads) thread.join();
    if (batch == 200) PrintSize();
  }
  PrintSize();
}

void Fork(int children, int events) {
  std::atomic<bool> done{false};
  const auto background = [&] {
    uint64_t count = 0;
    for (; !done; usleep(20)) Record(count++);
    PrintWriter(count);
  };
  std::thread first(background), second(background);
  for (int child = 0; child < children; ++child) {
    Record(child);  // So the forking thread has an open ring, which the child inherits.
    if (fork() != 0) continue;
    for (int i = 0; i < events; ++i) Record(i);
    PrintWriter(events);
    if (child % 2) _exit(0);
    exit(0);
  }
  for (int status; wait(&status) > 0;) {
    if (status != 0) _exit(1);
  }
  done = true;
  first.join();
  second.join();
  PrintWriter(children);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argv[1];
  const int count = atoi(argv[2]), events = argc > 3 ? atoi(argv[3]) : 0;
  if (mode == "threads") Threads(count, events);
  if (mode == "churn") Churn(count);
  if (mode == "fork") Fork(count, events);
}
