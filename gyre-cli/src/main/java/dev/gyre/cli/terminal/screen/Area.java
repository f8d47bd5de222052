package dev.gyre.cli.terminal.screen;

/** Room to draw in, in columns and rows. */
public record Area(int width, int height) {
    /** Returns this area without some rows, but never without all. */
    public Area less(int rows) {
        return new Area(width, Math.max(1, height - rows));
    }
}
