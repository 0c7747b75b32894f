// Ordinary programs that are hard on a recorder. Each event is a host execution.
//
//   prefork NAMES WORKERS     registers names, then forks workers that each run one, as do theirs
//   children COUNT NAMES      one child after another, each with names of its own and 200 events
//   ranges COUNT              a thread opens a range, records in it and closes it
//   trickle THREADS           threads that each record 10 events, a tenth of a second apart
//   bursts THREADS EVENTS     threads that each record at full speed and then stay, idle
//   epoch EVENTS              a named thread records inside one range, and steps within that
//   starved fork|thread       records 10 events, then 10 more with no descriptor to spare
//   starved idle              the same, after a burst and a rest, for 2,000 slow events
//   daemon [IN_RANGE]         closes every descriptor between two runs of events
//   unsized                   passes an event with no `size`, and prints the error
//   script WORD...            calls ROCTx: see Script
#include <dlfcn.h>
#include <fcntl.h>
#include <halprof.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

using Functions = std::vector<halprof_function_t>;

Functions Register(int count, const std::string& prefix) {
  std::vector<std::string> names;
  std::vector<const char*> pointers;
  for (int i = 0; i < count; ++i)
    names.push_back(prefix + std::to_string(i) + std::string(100, '_'));
  for (const std::string& name : names) pointers.push_back(name.c_str());
  Functions functions(count);
  halprof_register_executable("library", pointers.data(), count, functions.data());
  return functions;
}

void Run(const halprof_function_t& function, int count = 1, uint64_t command_buffer = 0) {
  halprof_host_execution_t event = {};
  event.size = sizeof event;
  event.target.function = function;
  event.target.command_buffer = command_buffer;
  for (int i = 0; i < count; ++i) {
    event.start_ns = halprof_now_ns();
    halprof_host_execution(&event);
  }
}

template <typename Work>
void InChild(Work work) {
  if (fork() != 0) return;
  work();
  exit(0);
}

void AwaitChildren() {
  for (int status; wait(&status) > 0;) {
    if (status != 0) exit(1);
  }
}

template <typename Work>
void InThreads(int count, Work work) {
  std::vector<std::thread> threads;
  for (int i = 0; i < count; ++i) {
    threads.emplace_back(work, i);
    // docs/architecture.md has the limit on rings announced at once.
    if (i >= 256) usleep(200);
    if (i >= 256 && i % 128 == 0) halprof_flush(60000);
  }
  for (std::thread& thread : threads) thread.join();
}

// Worker 0 also runs a command buffer whose second command no event names, and has a child.
void Prefork(int names, int workers) {
  const Functions functions = Register(names, "inherited");
  halprof_command_t commands[2] = {};
  for (int i = 0; i < 2; ++i) commands[i].size = sizeof commands[i];
  commands[0].function = functions[0];
  commands[1].function = functions[names - 1];
  uint64_t buffer;
  halprof_register_command_buffer(0, commands, 2, &buffer);
  for (int worker = 0; worker < workers; ++worker) {
    InChild([&] {
      Run(functions[worker], 1, worker == 0 ? buffer : 0);
      if (worker > 0) return;
      const Functions own = Register(1, "own");
      InChild([&] { Run(own[0]), Run(functions[1]); });
      AwaitChildren();
    });
  }
  AwaitChildren();
}

void Children(int count, int names) {
  for (int child = 0; child < count; ++child) {
    InChild([&] {
      const Functions functions = Register(names, "child" + std::to_string(child) + "_");
      for (int i = 0; i < 200; ++i) Run(functions[i % 4]);
    });
    AwaitChildren();
  }
}

void Bursts(const halprof_function_t& function, int threads, int events) {
  pthread_barrier_t all;
  pthread_barrier_init(&all, nullptr, threads);
  InThreads(threads, [&](int index) {
    if (index == 0) Run(function, events);
    if (index == 0) puts("burst"), fflush(stdout), getchar();
    pthread_barrier_wait(&all);
    Run(function, events);
  });
}

void Epoch(const halprof_function_t& function, int events) {
  pthread_setname_np(pthread_self(), "trainer");
  halprof_range_push("epoch", 0);
  for (int i = 0; i < events; i += 100, usleep(500)) {
    halprof_range_push("step", 0);
    Run(function, 100);
    halprof_range_pop();
  }
  halprof_range_pop();
}

void Starved(const halprof_function_t& function, const std::string& how) {
  Run(function, how == "idle" ? 3000 : 10);
  const rlimit few = {64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  while (open("/dev/null", O_RDONLY) >= 0) {
  }
  if (how == "fork") InChild([&] { Run(function, 10); });
  if (how == "thread") InThreads(1, [&](int) { Run(function, 10); });
  if (how == "idle") sleep(1);
  for (int i = 0; how == "idle" && i < 2000; ++i) Run(function), usleep(100);
  AwaitChildren();
}

template <typename Function>
Function* Roctx(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

// Words are push:NAME, pop, start:NAME, stop:NAME, pause, resume and run:NAME. With `:me`, pause
// and resume are for the calling thread. A word that starts with @ is done on another thread.
void Script(char** words) {
  std::map<std::string, uint64_t> started;
  for (; *words; ++words) {
    const bool elsewhere = **words == '@';
    const std::string word = *words + elsewhere, verb = word.substr(0, word.find(':'));
    const std::string name = word.substr(word.find(':') + 1);
    const auto obey = [&](int) {
      const uint64_t thread = name == "me" ? gettid() : 0;
      if (verb == "push") Roctx<int(const char*)>("roctxRangePushA")(name.c_str());
      if (verb == "pop") Roctx<int()>("roctxRangePop")();
      if (verb == "start")
        started[name] = Roctx<uint64_t(const char*)>("roctxRangeStartA")(name.c_str());
      if (verb == "stop") Roctx<void(uint64_t)>("roctxRangeStop")(started[name]);
      if (verb == "pause") Roctx<int(uint64_t)>("roctxProfilerPause")(thread);
      if (verb == "resume") Roctx<int(uint64_t)>("roctxProfilerResume")(thread);
      if (verb == "run") Run(Register(1, name)[0]);
    };
    elsewhere ? InThreads(1, obey) : obey(0);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argv[1];
  const int first = argc > 2 ? atoi(argv[2]) : 0, second = argc > 3 ? atoi(argv[3]) : 0;
  if (mode == "prefork") return Prefork(first, second), 0;
  if (mode == "children") return Children(first, second), 0;
  if (mode == "script") return Script(argv + 2), 0;
  const halprof_function_t work = Register(1, "work")[0];
  if (mode == "ranges") {
    InThreads(1, [&](int) {
      for (int i = 0; i < first; ++i) halprof_range_push("item", 0), Run(work), halprof_range_pop();
    });
  } else if (mode == "trickle") {
    InThreads(first, [&](int) {
      for (int i = 0; i < 10; ++i) Run(work), usleep(100'000);
    });
  } else if (mode == "bursts") {
    Bursts(work, first, second);
  } else if (mode == "epoch") {
    InThreads(1, [&](int) { Epoch(work, first); });
  } else if (mode == "starved") {
    Starved(work, argv[2]);
  } else if (mode == "daemon") {
    if (first) halprof_range_push("outer", 0);
    Run(work, 10);
    for (int fd = 3; fd < 1024; ++fd) close(fd);
    for (int i = 0; i < 8000; ++i) Run(work), usleep(100);
  } else if (mode == "unsized") {
    const halprof_host_execution_t event = {};
    Run(work);
    if (halprof_host_execution(&event) == 0) puts(halprof_last_error());
  }
}
