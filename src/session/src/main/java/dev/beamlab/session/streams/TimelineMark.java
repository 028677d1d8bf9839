package dev.beamlab.session.streams;

import dev.beamlab.views.Timeline.Mark;

/**
 * One mark on a timeline, which in a busy stream also stands for those of its kind that came next.
 *
 * @param order its place among happenings of every kind
 * @param clock the processing time since the start, in milliseconds
 */
record TimelineMark(long order, long clock, long watermark, Mark mark, long count) {
  TimelineMark plus(long more) {
    return new TimelineMark(order, clock, watermark, mark, count + more);
  }
}
