/* 14497 by a recursive search, which goes 90,000 calls deep in an empty room. It is also valid C++. */
#include <stdio.h>

static char room[302][304];
static int hit[90000][2], hits, found;

static void spread(int y, int x) {
    volatile char frame[200] = {0};
    char cell = room[y][x];
    room[y][x] = 0;
    if (cell == '#') found = 1;
    if (cell == '1') hit[hits][0] = y, hit[hits++][1] = x;
    if (cell == '0' || cell == '*') spread(y, x + 1), spread(y + 1, x), spread(y, x - 1), spread(y - 1, x);
    frame[0] = frame[1];
}

int main(void) {
    int height, width, jumps = 0, done = 0;
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    scanf("%d %d %d %d %*d %*d", &height, &width, &hit[0][0], &hit[0][1]);
    for (int y = 1; y <= height; y++) scanf("%s", room[y] + 1);
    for (hits = 1; !found; jumps++)
        for (int end = hits; done < end; done++) {
            room[hit[done][0]][hit[done][1]] = '0';
            spread(hit[done][0], hit[done][1]);
        }
    printf("%d\n", jumps);
    return 0;
}
