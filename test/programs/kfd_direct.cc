// Drives a GPU through /dev/kfd and never starts ROCr, as tinygrad does. It makes a copy queue, and
// has the engine copy a word. Usage: kfd_direct GPU_ID. Prints the word.
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program.h"

namespace {

struct Page {
  uint32_t ring[256];
  uint64_t read_index, write_index;
  uint32_t source, destination;
};

void Call(int kfd, unsigned long request, void* argument) {
  if (ioctl(kfd, request, argument) != 0) Fail("ioctl " + std::to_string(_IOC_NR(request)));
}

uint64_t Address(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) Fail("usage: kfd_direct GPU_ID");
  const uint32_t gpu_id = atoi(argv[1]);
  const int kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
  kfd_ioctl_acquire_vm_args vm = {uint32_t(open("/dev/dri/renderD128", O_RDWR)), gpu_id};
  Call(kfd, AMDKFD_IOC_ACQUIRE_VM, &vm);

  alignas(4096) static Page page;
  kfd_ioctl_alloc_memory_of_gpu_args memory = {};
  memory.va_addr = memory.mmap_offset = Address(&page);
  memory.size = 4096;
  memory.gpu_id = gpu_id;
  memory.flags = KFD_IOC_ALLOC_MEM_FLAGS_USERPTR;
  Call(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &memory);

  kfd_ioctl_create_queue_args queue = {};
  queue.ring_base_address = Address(page.ring);
  queue.ring_size = sizeof page.ring;
  queue.read_pointer_address = Address(&page.read_index);
  queue.write_pointer_address = Address(&page.write_index);
  queue.gpu_id = gpu_id;
  queue.queue_type = KFD_IOC_QUEUE_TYPE_SDMA;
  Call(kfd, AMDKFD_IOC_CREATE_QUEUE, &queue);
  const uint64_t within = queue.doorbell_offset % 8192;
  void* doorbells =
      mmap(nullptr, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, kfd, queue.doorbell_offset - within);
  if (doorbells == MAP_FAILED) Fail("the doorbells cannot be mapped");

  page.source = 42;
  const uint32_t linear_copy[] = {1, sizeof page.source - 1, 0};
  const uint64_t addresses[] = {Address(&page.source), Address(&page.destination)};
  memcpy(page.ring, linear_copy, sizeof linear_copy);
  memcpy(page.ring + 3, addresses, sizeof addresses);
  const uint64_t end = page.write_index = sizeof linear_copy + sizeof addresses;
  __atomic_store_n(static_cast<uint64_t*>(doorbells) + within / 8, end, __ATOMIC_RELEASE);
  while (__atomic_load_n(&page.read_index, __ATOMIC_ACQUIRE) != end) usleep(100);
  printf("%u\n", page.destination);
}
