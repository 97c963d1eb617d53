export { RRuleTemporal } from 'rrule-temporal';
