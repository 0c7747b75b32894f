// Symbols in the shapes that GPU libraries produce, for comparing demanglers. Compiled, never run.
__attribute__((device)) void* operator new(__SIZE_TYPE__);
__attribute__((device)) void* operator new[](__SIZE_TYPE__);
__attribute__((device)) void operator delete(void*) noexcept;
__attribute__((device)) void operator delete[](void*) noexcept;

#pragma clang force_cuda_host_device begin

template <class T, int N>
using Vector = T __attribute__((ext_vector_type(N)));
template <class T>
using Global = __attribute__((address_space(1))) T;
template <class T>
using Shared = __attribute__((address_space(3))) T;
template <bool, class T = void>
struct EnableIf {};
template <class T>
struct EnableIf<true, T> {
  using type = T;
};
template <class T, T Value>
struct Constant {
  static constexpr T value = Value;
};
template <class T>
struct Traits {
  static constexpr int arity = 2;
  using result = T;
};
template <class T>
T&& declared();
template <auto...>
struct Values {};
template <class...>
struct Tuple {};

// Elementwise kernels: functors are lambdas nested in dispatch lambdas, chosen by enable_if.
namespace tensor::inline v2 {
namespace {
struct __attribute__((abi_tag("strided"))) Iterator {};
template <class T, int N>
struct Array {
  T items[N];
};
template <int Width, class F, class A>
void vectorized(int, F, A) {}
template <class F, typename EnableIf<(Traits<F>::arity > 1) && !(sizeof(F) >> 4), int>::type = 0>
void unrolled(F, typename Traits<F>::result*) {}
template <class F>
void launch(Iterator&, const F& f) {
  vectorized<4>(0, f, Array<char*, 3>{});
  auto each = [=](int i) { return f(i, i); };
  vectorized<128>(0, each, Array<const F*, 1>{});
  unrolled(each, nullptr);
}
template <class T>
void add(Iterator& it) {
  [&] {
    [&] { launch(it, [](T a, T) { return a; }); }();
    [&] { launch(it, [](auto a, auto&&...) { return a; }); }();
    launch(it, []<class U, int N = 2>(U a, const U&) { return a; });
  }();
}
}  // namespace
}  // namespace tensor::inline v2

// Tiled kernels: descriptors built from packs, and result types computed by expressions.
namespace tiles {
enum class Layout : short { kRow = -1, kColumn = 1 };
struct Shape {
  int rows;
  float scale;
  Layout layout;
  int steps[2];
};
template <int... Is>
struct Sequence {};
template <template <class...> class Outer, class... Ts>
void gemm(Outer<Ts...>, Ts* __restrict..., Outer<const Ts&>...) {}
template <int... Is, int... Js>
void merge(Sequence<Is...>, Sequence<Js...>, Sequence<(Is * Js + 1)..., sizeof...(Is)> = {}) {}
template <class... Ts>
auto fold(Ts... ts)
    -> decltype((ts + ...), (... && ts), (1 * ... * ts), (ts | ... | 0), sizeof...(ts)) {
  return 0;
}
template <class... Ts>
void forward(Ts&&...) {}
template <class T, int N>
auto index(T (&a)[N][2], T* p) -> decltype(a[0][N - 1] = *p++ ? -p[1] : ~--*p) {
  return *p;
}
template <class T>
auto casts(T t) -> decltype(static_cast<long>(t) + (char)t + T(1) + T{} + int{t} + alignof(T) +
                            sizeof t + noexcept(t)) {
  return 0;
}
template <class T>
auto members(T t, int T::* m)
    -> decltype(t.rows + (&t)->scale + t.*m + declared<T>().steps[0], t.~T()) {}
template <class T>
auto allocate(T* p)
    -> decltype(new T(*p), ::new T[2], delete p, ::delete[] p, throw p, T{.rows = 1}) {
  return {};
}
template <class T>
concept Small = sizeof(T) <= 8 && requires(T t) {
  t + t;
  typename Traits<T>::result;
  { -t } noexcept;
};
template <Small T>
void constrained(T, Small auto)
  requires Small<T*> || (Traits<T>::arity == 2)
{}
template <class T>
struct Tile {
  Tile() {}
  template <class U>
  Tile(U, T) {}
  ~Tile() {}
  template <class U>
  operator U*() const& {
    return nullptr;
  }
  operator Tuple<T>() && { return {}; }
  bool operator<(const Tile&) const volatile { return true; }
  template <class U>
  void operator<<(U) {}
  struct {
    void unnamed() {}
  } member;
};
template <class T>
auto pick(T (*)(T, ...) noexcept, T (Tile<T>::*)(int) const&) -> T (*)[3] {
  return nullptr;
}
template <class T>
void scan(Global<const T>*, Shared<volatile T>*, Vector<T, 4>, Global<Vector<T, 2>>*) {}
template <class T, int N>
void lanes(Vector<T, N>, Constant<bool, (N > 2)>) {}
__attribute__((device)) int counter;
}  // namespace tiles

template <class T>
void instantiate() {
  using namespace tiles;
  tensor::Iterator it;
  tensor::add<T>(it);
  T* p = nullptr;
  gemm<Tuple, T, Sequence<1, 2>>({}, p, nullptr, {}, {});
  forward(*p, p + 1, it, "text", instantiate<T>);
  Tile<T> tile(p, *p);
  p = tile;
  forward(Tile<T>().operator Tuple<T>(), tile < tile);
  tile << p;
  tile.member.unnamed();
  pick<T>(nullptr, nullptr);
  scan<T>(nullptr, nullptr, {}, nullptr);
  lanes<T, 8>({}, {});
  constrained(*p, 1);
}
template void instantiate<_Float16>();
template void instantiate<__bf16>();
template void instantiate<float>();
template void instantiate<unsigned char>();

void expressions(int (&grid)[4][2], tiles::Shape shape) {
  using namespace tiles;
  gemm(Tuple<>{});
  merge(Sequence<1, -2>{}, Sequence<3, 4>{});
  merge(Sequence<>{}, Sequence<>{});
  fold(1, 2u);
  index(grid, grid[0]);
  casts(1);
  members(shape, &Shape::rows);
  allocate(&shape);
  forward(Values<1, 2u, -3l, 4ul, 5ll, 'c', true, nullptr, Layout::kRow, (__int128)7>{});
  forward(Values<1.5f, -0.1, 0.0, 1e-310, &counter, &Shape::rows, &expressions>{});
  forward(Values<Shape{1, 2, Layout::kColumn, {3, 4}}>{}, (_BitInt(7))0, (_Complex float)0);
}
void größe(__fp16*, char8_t, wchar_t, decltype(nullptr), ...) {}

#pragma clang force_cuda_host_device end
