import moment from 'moment-timezone';

/** The IANA time zone database, as moment-timezone packs it. */
export const tz = moment.tz;
