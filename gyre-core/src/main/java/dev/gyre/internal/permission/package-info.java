/**
 * Judges a tool call by the rules and the mode. It never asks anybody: that is the loop's job.
 *
 * <p>{@link Permissions} is the entry point. A deny or ask rule is a <em>restriction</em>, and an allow rule is a
 * <em>grant</em>. For each call, a {@link Hearing} holds the rules in force. {@link CallJudge} passes it to
 * {@link PathJudge} or {@link CommandJudge}, which add {@link Findings} for each part of the call, and the gravest
 * finding becomes the {@link Verdict}.
 *
 * <p>Doubt is always settled towards safety. A restriction matches every spelling of a command or path that it might
 * mean, and a grant only the spelling that it certainly means. What cannot be understood is asked about.
 */
@NullMarked
package dev.gyre.internal.permission;

import org.jspecify.annotations.NullMarked;
