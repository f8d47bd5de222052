package dev.gyre.scripts;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** Draws a screen that tmux has captured with its colours. Arguments: CAPTURE PNG. */
public final class Draw {
    private static final int CELL_WIDTH = 9;
    private static final int CELL_HEIGHT = 19;
    private static final int MARGIN = 20;
    private static final Font FONT = new Font("DejaVu Sans Mono", Font.PLAIN, 15);
    private static final Color BACKGROUND = new Color(0x1b1e25);
    private static final Color TEXT = new Color(0xdde1e8);
    private static final Color FAINT = new Color(0x868e9c);
    private static final int[] PALETTE = {0x1b1e25, 0xef7480, 0x98cf7d, 0xe8c170, 0x6cb2f5, 0xc98ee8, 0x5fc9d6, 0xdde1e8
    };

    private Draw() {}

    public static void main(String[] args) throws IOException {
        AttributedString screen =
                AttributedString.fromAnsi(Files.readString(Path.of(args[0])).strip());
        List<AttributedString> lines = screen.columnSplitLength(Integer.MAX_VALUE);
        int columns =
                lines.stream().mapToInt(AttributedString::columnLength).max().orElseThrow();
        BufferedImage image = new BufferedImage(
                columns * CELL_WIDTH + 2 * MARGIN, lines.size() * CELL_HEIGHT + 2 * MARGIN, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        canvas.setColor(BACKGROUND);
        canvas.fillRect(0, 0, image.getWidth(), image.getHeight());
        for (int row = 0; row < lines.size(); row++) {
            draw(lines.get(row), MARGIN + row * CELL_HEIGHT + FONT.getSize(), canvas);
        }
        ImageIO.write(image, "png", new File(args[1]));
    }

    private static void draw(AttributedString line, int baseline, Graphics2D canvas) {
        for (int i = 0; i < line.length(); i++) {
            AttributedStyle style = line.styleAt(i);
            int weight = style.equals(style.bold()) ? Font.BOLD : Font.PLAIN;
            canvas.setFont(FONT.deriveFont(weight | (style.equals(style.italic()) ? Font.ITALIC : Font.PLAIN)));
            canvas.setColor(colourOf(style));
            canvas.drawString(
                    String.valueOf(line.charAt(i)),
                    MARGIN + line.substring(0, i).columnLength() * CELL_WIDTH,
                    baseline);
        }
    }

    private static Color colourOf(AttributedStyle style) {
        for (int colour = 0; colour < PALETTE.length; colour++) {
            if (style.equals(style.foreground(colour))) {
                return new Color(PALETTE[colour]);
            }
        }
        return style.equals(style.faint()) ? FAINT : TEXT;
    }
}
