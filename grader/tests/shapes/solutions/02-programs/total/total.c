#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int values[100000];
static int count = 0;
static int threads = 0;
static long total = 0;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void read_values(FILE* file) {
  int value = -1;
  for (int letter = getc(file); letter != EOF; letter = getc(file)) {
    if (letter >= '0' && letter <= '9') {
      value = 10 * (value < 0 ? 0 : value) + (letter - '0');
    } else if (value >= 0) {
      values[count++] = value;
      value = -1;
    }
  }
}

static void* add_part(void* first) {
  long sum = 0;
  for (int i = *(int*)first; i < count; i += threads) {
    sum += values[i];
  }
  pthread_mutex_lock(&mutex);
  total += sum;
  pthread_mutex_unlock(&mutex);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc < 2) {
    return 1;
  }
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): as students write it.
  threads = atoi(argv[1]);
  read_values(argc > 2 ? fopen(argv[2], "r") : stdin);
  static int firsts[4] = {0, 1, 2, 3};
  pthread_t team[4];
  for (int t = 0; t < threads; ++t) {
    pthread_create(&team[t], NULL, add_part, &firsts[t]);
  }
  for (int t = 0; t < threads; ++t) {
    pthread_join(team[t], NULL);
  }
  printf("%ld\n", total);
}
