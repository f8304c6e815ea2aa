// 14497 by a recursive search, which goes 90,000 calls deep in an empty room. Not a public class Jumper {
package practice.graphs;

import java.util.*;

public class Main {
    static char[][] room = new char[302][302];
    static Queue<int[]> hit = new ArrayDeque<>();
    static boolean found;

    static void spread(int y, int x) {
        char cell = room[y][x];
        room[y][x] = 0;
        if (cell == '#') found = true;
        if (cell == '1') hit.add(new int[] {y, x});
        if (cell == '0') {
            spread(y, x + 1);
            spread(y + 1, x);
            spread(y, x - 1);
            spread(y - 1, x);
        }
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int height = in.nextInt(), width = in.nextInt(), jumps = 0;
        hit.add(new int[] {in.nextInt(), in.nextInt()});
        in.nextLine();
        for (int y = 1; y <= height; y++) in.next().getChars(0, width, room[y], 1);
        for (; !found; jumps++)
            for (int count = hit.size(); count > 0; count--) {
                int[] cell = hit.remove();
                room[cell[0]][cell[1]] = '0';
                spread(cell[0], cell[1]);
            }
        System.out.println(jumps);
    }
}
