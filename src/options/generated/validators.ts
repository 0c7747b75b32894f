// Generated from schemas/ by `npm run generate`. Do not edit.
// @ts-nocheck
"use strict";
export const validateDeviceOptions = validate11;
const schema12 = {"type":"object","additionalProperties":false,"properties":{"driver":{"enum":["auto","amdgpu","host"]},"queuesPerDevice":{"type":"integer","minimum":1,"maximum":64},"intercept":{"type":"boolean"}}};

function validate11(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "driver") || (key0 === "queuesPerDevice")) || (key0 === "intercept"))){
validate11.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema12,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.driver !== undefined){
let data0 = data.driver;
const _errs2 = errors;
if(!(((data0 === "auto") || (data0 === "amdgpu")) || (data0 === "host"))){
validate11.errors = [{instancePath:instancePath+"/driver",schemaPath:"#/properties/driver/enum",keyword:"enum",params:{allowedValues: schema12.properties.driver.enum},message:"must be equal to one of the allowed values",schema:schema12.properties.driver.enum,parentSchema:schema12.properties.driver,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.queuesPerDevice !== undefined){
let data1 = data.queuesPerDevice;
const _errs3 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate11.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema12.properties.queuesPerDevice.type,parentSchema:schema12.properties.queuesPerDevice,data:data1}];
return false;
}
if(errors === _errs3){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 64 || isNaN(data1)){
validate11.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/maximum",keyword:"maximum",params:{comparison: "<=", limit: 64},message:"must be <= 64",schema:64,parentSchema:schema12.properties.queuesPerDevice,data:data1}];
return false;
}
else {
if(data1 < 1 || isNaN(data1)){
validate11.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema12.properties.queuesPerDevice,data:data1}];
return false;
}
}
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.intercept !== undefined){
let data2 = data.intercept;
const _errs5 = errors;
if(typeof data2 !== "boolean"){
validate11.errors = [{instancePath:instancePath+"/intercept",schemaPath:"#/properties/intercept/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema12.properties.intercept.type,parentSchema:schema12.properties.intercept,data:data2}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate11.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema12.type,parentSchema:schema12,data}];
return false;
}
}
validate11.errors = vErrors;
return errors === 0;
}

export const validateProfilingOptions = validate12;
const schema13 = {"type":"object","additionalProperties":false,"properties":{"families":{"type":"array","items":{"enum":["queue-events","host-execution","device-queue-events","dispatch-events","memory-events","device-metrics","counters","executable-metadata","executable-traces"]}},"lightweight":{"type":"boolean"},"filter":{"type":"object","additionalProperties":false,"properties":{"function":{"$ref":"#/$defs/Name"},"commandBuffer":{"$ref":"#/$defs/Uint64"},"commandIndex":{"$ref":"#/$defs/Ordinal"},"device":{"$ref":"#/$defs/Ordinal"},"queue":{"$ref":"#/$defs/Ordinal"}}},"counterSets":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},"counters":{"type":"array","items":{"$ref":"#/$defs/Name"},"minItems":1,"description":"an array of one or more names"}},"required":["counters"]}},"sink":{"type":"object"},"flushIntervalMs":{"$ref":"#/$defs/Milliseconds"},"metricsIntervalMs":{"type":"number","minimum":1,"maximum":2147483647},"maxBufferBytes":{"type":"integer","minimum":65536,"maximum":9007199254740991},"ringCapacity":{"type":"integer","minimum":1,"maximum":4194304},"sinkTimeoutMs":{"$ref":"#/$defs/Milliseconds"},"attributes":{"type":"object","additionalProperties":{"type":["string","number","boolean"]}},"onError":{"description":"A function."}}};
const schema14 = {"type":"string","pattern":"[\\s\\S]","description":"a string that is not empty"};
const schema15 = {"description":"A bigint or a safe integer, which JSON Schema cannot express."};
const schema16 = {"type":"integer","minimum":0,"maximum":4294967294};
const schema20 = {"type":"number","minimum":0,"maximum":2147483647};
const func2 = Object.prototype.hasOwnProperty;
const pattern0 = new RegExp("[\\s\\S]", "u");

function validate12(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(func2.call(schema13.properties, key0))){
validate12.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema13,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.families !== undefined){
let data0 = data.families;
const _errs2 = errors;
if(errors === _errs2){
if(Array.isArray(data0)){
var valid1 = true;
const len0 = data0.length;
for(let i0=0; i0<len0; i0++){
let data1 = data0[i0];
const _errs4 = errors;
if(!(((((((((data1 === "queue-events") || (data1 === "host-execution")) || (data1 === "device-queue-events")) || (data1 === "dispatch-events")) || (data1 === "memory-events")) || (data1 === "device-metrics")) || (data1 === "counters")) || (data1 === "executable-metadata")) || (data1 === "executable-traces"))){
validate12.errors = [{instancePath:instancePath+"/families/" + i0,schemaPath:"#/properties/families/items/enum",keyword:"enum",params:{allowedValues: schema13.properties.families.items.enum},message:"must be equal to one of the allowed values",schema:schema13.properties.families.items.enum,parentSchema:schema13.properties.families.items,data:data1}];
return false;
}
var valid1 = _errs4 === errors;
if(!valid1){
break;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/families",schemaPath:"#/properties/families/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema13.properties.families.type,parentSchema:schema13.properties.families,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.lightweight !== undefined){
let data2 = data.lightweight;
const _errs5 = errors;
if(typeof data2 !== "boolean"){
validate12.errors = [{instancePath:instancePath+"/lightweight",schemaPath:"#/properties/lightweight/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema13.properties.lightweight.type,parentSchema:schema13.properties.lightweight,data:data2}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.filter !== undefined){
let data3 = data.filter;
const _errs7 = errors;
if(errors === _errs7){
if(data3 && typeof data3 == "object" && !Array.isArray(data3)){
const _errs9 = errors;
for(const key1 in data3){
if(!(((((key1 === "function") || (key1 === "commandBuffer")) || (key1 === "commandIndex")) || (key1 === "device")) || (key1 === "queue"))){
validate12.errors = [{instancePath:instancePath+"/filter",schemaPath:"#/properties/filter/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema13.properties.filter,data:data3}];
return false;
break;
}
}
if(_errs9 === errors){
if(data3.function !== undefined){
let data4 = data3.function;
const _errs10 = errors;
const _errs11 = errors;
if(errors === _errs11){
if(typeof data4 === "string"){
if(!pattern0.test(data4)){
validate12.errors = [{instancePath:instancePath+"/filter/function",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema14,data:data4}];
return false;
}
}
else {
validate12.errors = [{instancePath:instancePath+"/filter/function",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema14.type,parentSchema:schema14,data:data4}];
return false;
}
}
var valid2 = _errs10 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data3.commandBuffer !== undefined){
const _errs13 = errors;
var valid2 = _errs13 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data3.commandIndex !== undefined){
let data6 = data3.commandIndex;
const _errs14 = errors;
const _errs15 = errors;
if(!(((typeof data6 == "number") && (!(data6 % 1) && !isNaN(data6))) && (isFinite(data6)))){
validate12.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema16.type,parentSchema:schema16,data:data6}];
return false;
}
if(errors === _errs15){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 > 4294967294 || isNaN(data6)){
validate12.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema16,data:data6}];
return false;
}
else {
if(data6 < 0 || isNaN(data6)){
validate12.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema16,data:data6}];
return false;
}
}
}
}
var valid2 = _errs14 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data3.device !== undefined){
let data7 = data3.device;
const _errs17 = errors;
const _errs18 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate12.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema16.type,parentSchema:schema16,data:data7}];
return false;
}
if(errors === _errs18){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967294 || isNaN(data7)){
validate12.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema16,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate12.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema16,data:data7}];
return false;
}
}
}
}
var valid2 = _errs17 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data3.queue !== undefined){
let data8 = data3.queue;
const _errs20 = errors;
const _errs21 = errors;
if(!(((typeof data8 == "number") && (!(data8 % 1) && !isNaN(data8))) && (isFinite(data8)))){
validate12.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema16.type,parentSchema:schema16,data:data8}];
return false;
}
if(errors === _errs21){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 4294967294 || isNaN(data8)){
validate12.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema16,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate12.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema16,data:data8}];
return false;
}
}
}
}
var valid2 = _errs20 === errors;
}
else {
var valid2 = true;
}
}
}
}
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/filter",schemaPath:"#/properties/filter/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.properties.filter.type,parentSchema:schema13.properties.filter,data:data3}];
return false;
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.counterSets !== undefined){
let data9 = data.counterSets;
const _errs23 = errors;
if(errors === _errs23){
if(Array.isArray(data9)){
var valid8 = true;
const len1 = data9.length;
for(let i1=0; i1<len1; i1++){
let data10 = data9[i1];
const _errs25 = errors;
if(errors === _errs25){
if(data10 && typeof data10 == "object" && !Array.isArray(data10)){
let missing0;
if((data10.counters === undefined) && (missing0 = "counters")){
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema13.properties.counterSets.items.required,parentSchema:schema13.properties.counterSets.items,data:data10}];
return false;
}
else {
const _errs27 = errors;
for(const key2 in data10){
if(!((key2 === "name") || (key2 === "counters"))){
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties",schema:false,parentSchema:schema13.properties.counterSets.items,data:data10}];
return false;
break;
}
}
if(_errs27 === errors){
if(data10.name !== undefined){
let data11 = data10.name;
const _errs28 = errors;
if(typeof data11 !== "string"){
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/name",schemaPath:"#/properties/counterSets/items/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema13.properties.counterSets.items.properties.name.type,parentSchema:schema13.properties.counterSets.items.properties.name,data:data11}];
return false;
}
var valid9 = _errs28 === errors;
}
else {
var valid9 = true;
}
if(valid9){
if(data10.counters !== undefined){
let data12 = data10.counters;
const _errs30 = errors;
if(errors === _errs30){
if(Array.isArray(data12)){
if(data12.length < 1){
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters",schemaPath:"#/properties/counterSets/items/properties/counters/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items",schema:1,parentSchema:schema13.properties.counterSets.items.properties.counters,data:data12}];
return false;
}
else {
var valid10 = true;
const len2 = data12.length;
for(let i2=0; i2<len2; i2++){
let data13 = data12[i2];
const _errs32 = errors;
const _errs33 = errors;
if(errors === _errs33){
if(typeof data13 === "string"){
if(!pattern0.test(data13)){
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters/" + i2,schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema14,data:data13}];
return false;
}
}
else {
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters/" + i2,schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema14.type,parentSchema:schema14,data:data13}];
return false;
}
}
var valid10 = _errs32 === errors;
if(!valid10){
break;
}
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters",schemaPath:"#/properties/counterSets/items/properties/counters/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema13.properties.counterSets.items.properties.counters.type,parentSchema:schema13.properties.counterSets.items.properties.counters,data:data12}];
return false;
}
}
var valid9 = _errs30 === errors;
}
else {
var valid9 = true;
}
}
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.properties.counterSets.items.type,parentSchema:schema13.properties.counterSets.items,data:data10}];
return false;
}
}
var valid8 = _errs25 === errors;
if(!valid8){
break;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/counterSets",schemaPath:"#/properties/counterSets/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema13.properties.counterSets.type,parentSchema:schema13.properties.counterSets,data:data9}];
return false;
}
}
var valid0 = _errs23 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sink !== undefined){
let data14 = data.sink;
const _errs35 = errors;
if(!(data14 && typeof data14 == "object" && !Array.isArray(data14))){
validate12.errors = [{instancePath:instancePath+"/sink",schemaPath:"#/properties/sink/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.properties.sink.type,parentSchema:schema13.properties.sink,data:data14}];
return false;
}
var valid0 = _errs35 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.flushIntervalMs !== undefined){
let data15 = data.flushIntervalMs;
const _errs37 = errors;
const _errs38 = errors;
if(errors === _errs38){
if((typeof data15 == "number") && (isFinite(data15))){
if(data15 > 2147483647 || isNaN(data15)){
validate12.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema20,data:data15}];
return false;
}
else {
if(data15 < 0 || isNaN(data15)){
validate12.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema20,data:data15}];
return false;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema20.type,parentSchema:schema20,data:data15}];
return false;
}
}
var valid0 = _errs37 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.metricsIntervalMs !== undefined){
let data16 = data.metricsIntervalMs;
const _errs40 = errors;
if(errors === _errs40){
if((typeof data16 == "number") && (isFinite(data16))){
if(data16 > 2147483647 || isNaN(data16)){
validate12.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema13.properties.metricsIntervalMs,data:data16}];
return false;
}
else {
if(data16 < 1 || isNaN(data16)){
validate12.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema13.properties.metricsIntervalMs,data:data16}];
return false;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema13.properties.metricsIntervalMs.type,parentSchema:schema13.properties.metricsIntervalMs,data:data16}];
return false;
}
}
var valid0 = _errs40 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxBufferBytes !== undefined){
let data17 = data.maxBufferBytes;
const _errs42 = errors;
if(!(((typeof data17 == "number") && (!(data17 % 1) && !isNaN(data17))) && (isFinite(data17)))){
validate12.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema13.properties.maxBufferBytes.type,parentSchema:schema13.properties.maxBufferBytes,data:data17}];
return false;
}
if(errors === _errs42){
if((typeof data17 == "number") && (isFinite(data17))){
if(data17 > 9007199254740991 || isNaN(data17)){
validate12.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema13.properties.maxBufferBytes,data:data17}];
return false;
}
else {
if(data17 < 65536 || isNaN(data17)){
validate12.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 65536},message:"must be >= 65536",schema:65536,parentSchema:schema13.properties.maxBufferBytes,data:data17}];
return false;
}
}
}
}
var valid0 = _errs42 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.ringCapacity !== undefined){
let data18 = data.ringCapacity;
const _errs44 = errors;
if(!(((typeof data18 == "number") && (!(data18 % 1) && !isNaN(data18))) && (isFinite(data18)))){
validate12.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/properties/ringCapacity/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema13.properties.ringCapacity.type,parentSchema:schema13.properties.ringCapacity,data:data18}];
return false;
}
if(errors === _errs44){
if((typeof data18 == "number") && (isFinite(data18))){
if(data18 > 4194304 || isNaN(data18)){
validate12.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/properties/ringCapacity/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4194304},message:"must be <= 4194304",schema:4194304,parentSchema:schema13.properties.ringCapacity,data:data18}];
return false;
}
else {
if(data18 < 1 || isNaN(data18)){
validate12.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/properties/ringCapacity/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema13.properties.ringCapacity,data:data18}];
return false;
}
}
}
}
var valid0 = _errs44 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sinkTimeoutMs !== undefined){
let data19 = data.sinkTimeoutMs;
const _errs46 = errors;
const _errs47 = errors;
if(errors === _errs47){
if((typeof data19 == "number") && (isFinite(data19))){
if(data19 > 2147483647 || isNaN(data19)){
validate12.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema20,data:data19}];
return false;
}
else {
if(data19 < 0 || isNaN(data19)){
validate12.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema20,data:data19}];
return false;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema20.type,parentSchema:schema20,data:data19}];
return false;
}
}
var valid0 = _errs46 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.attributes !== undefined){
let data20 = data.attributes;
const _errs49 = errors;
if(errors === _errs49){
if(data20 && typeof data20 == "object" && !Array.isArray(data20)){
for(const key3 in data20){
let data21 = data20[key3];
const _errs52 = errors;
if(((typeof data21 !== "string") && (!((typeof data21 == "number") && (isFinite(data21))))) && (typeof data21 !== "boolean")){
validate12.errors = [{instancePath:instancePath+"/attributes/" + key3.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/attributes/additionalProperties/type",keyword:"type",params:{type: schema13.properties.attributes.additionalProperties.type},message:"must be string,number,boolean",schema:schema13.properties.attributes.additionalProperties.type,parentSchema:schema13.properties.attributes.additionalProperties,data:data21}];
return false;
}
var valid14 = _errs52 === errors;
if(!valid14){
break;
}
}
}
else {
validate12.errors = [{instancePath:instancePath+"/attributes",schemaPath:"#/properties/attributes/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.properties.attributes.type,parentSchema:schema13.properties.attributes,data:data20}];
return false;
}
}
var valid0 = _errs49 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate12.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.type,parentSchema:schema13,data}];
return false;
}
}
validate12.errors = vErrors;
return errors === 0;
}

export const validateEndOptions = validate13;
const schema22 = {"type":"object","additionalProperties":false,"properties":{"timeoutMs":{"$ref":"#/$defs/Milliseconds"}}};

function validate13(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "timeoutMs")){
validate13.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema22,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.timeoutMs !== undefined){
let data0 = data.timeoutMs;
const _errs3 = errors;
if(errors === _errs3){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 2147483647 || isNaN(data0)){
validate13.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema20,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate13.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema20,data:data0}];
return false;
}
}
}
else {
validate13.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema20.type,parentSchema:schema20,data:data0}];
return false;
}
}
}
}
}
else {
validate13.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema22.type,parentSchema:schema22,data}];
return false;
}
}
validate13.errors = vErrors;
return errors === 0;
}

export const validateRecorderOptions = validate14;
const schema24 = {"type":"object","additionalProperties":false,"properties":{"device":{"type":["integer","null"],"minimum":0,"maximum":4294967294},"queue":{"$ref":"#/$defs/Ordinal"},"affinity":{"$ref":"#/$defs/Uint64"}}};

function validate14(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "device") || (key0 === "queue")) || (key0 === "affinity"))){
validate14.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema24,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.device !== undefined){
let data0 = data.device;
const _errs2 = errors;
if((!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))) && (data0 !== null)){
validate14.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/type",keyword:"type",params:{type: schema24.properties.device.type},message:"must be integer,null",schema:schema24.properties.device.type,parentSchema:schema24.properties.device,data:data0}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 4294967294 || isNaN(data0)){
validate14.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema24.properties.device,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate14.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema24.properties.device,data:data0}];
return false;
}
}
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.queue !== undefined){
let data1 = data.queue;
const _errs4 = errors;
const _errs5 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate14.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema16.type,parentSchema:schema16,data:data1}];
return false;
}
if(errors === _errs5){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 4294967294 || isNaN(data1)){
validate14.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema16,data:data1}];
return false;
}
else {
if(data1 < 0 || isNaN(data1)){
validate14.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema16,data:data1}];
return false;
}
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.affinity !== undefined){
const _errs7 = errors;
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate14.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema24.type,parentSchema:schema24,data}];
return false;
}
}
validate14.errors = vErrors;
return errors === 0;
}

export const validatePhysicalDeviceOptions = validate15;
const schema27 = {"type":"object","additionalProperties":false,"properties":{"name":{"$ref":"#/$defs/Name"},"uuid":{"type":"string","pattern":"^[0-9a-fA-F]{32}$","description":"32 hex digits"},"pciAddress":{"type":"string","pattern":"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$","description":"an address such as 0000:c3:00.0"},"tickFrequencyHz":{"type":"integer","minimum":1,"maximum":9007199254740991}},"required":["name"]};
const pattern3 = new RegExp("^[0-9a-fA-F]{32}$", "u");
const pattern4 = new RegExp("^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$", "u");

function validate15(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.name === undefined) && (missing0 = "name")){
validate15.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema27.required,parentSchema:schema27,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "name") || (key0 === "uuid")) || (key0 === "pciAddress")) || (key0 === "tickFrequencyHz"))){
validate15.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema27,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern0.test(data0)){
validate15.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema14,data:data0}];
return false;
}
}
else {
validate15.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema14.type,parentSchema:schema14,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.uuid !== undefined){
let data1 = data.uuid;
const _errs5 = errors;
if(errors === _errs5){
if(typeof data1 === "string"){
if(!pattern3.test(data1)){
validate15.errors = [{instancePath:instancePath+"/uuid",schemaPath:"#/properties/uuid/pattern",keyword:"pattern",params:{pattern: "^[0-9a-fA-F]{32}$"},message:"must match pattern \""+"^[0-9a-fA-F]{32}$"+"\"",schema:"^[0-9a-fA-F]{32}$",parentSchema:schema27.properties.uuid,data:data1}];
return false;
}
}
else {
validate15.errors = [{instancePath:instancePath+"/uuid",schemaPath:"#/properties/uuid/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema27.properties.uuid.type,parentSchema:schema27.properties.uuid,data:data1}];
return false;
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pciAddress !== undefined){
let data2 = data.pciAddress;
const _errs7 = errors;
if(errors === _errs7){
if(typeof data2 === "string"){
if(!pattern4.test(data2)){
validate15.errors = [{instancePath:instancePath+"/pciAddress",schemaPath:"#/properties/pciAddress/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$"},message:"must match pattern \""+"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$"+"\"",schema:"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$",parentSchema:schema27.properties.pciAddress,data:data2}];
return false;
}
}
else {
validate15.errors = [{instancePath:instancePath+"/pciAddress",schemaPath:"#/properties/pciAddress/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema27.properties.pciAddress.type,parentSchema:schema27.properties.pciAddress,data:data2}];
return false;
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.tickFrequencyHz !== undefined){
let data3 = data.tickFrequencyHz;
const _errs9 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate15.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema27.properties.tickFrequencyHz.type,parentSchema:schema27.properties.tickFrequencyHz,data:data3}];
return false;
}
if(errors === _errs9){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 9007199254740991 || isNaN(data3)){
validate15.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema27.properties.tickFrequencyHz,data:data3}];
return false;
}
else {
if(data3 < 1 || isNaN(data3)){
validate15.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema27.properties.tickFrequencyHz,data:data3}];
return false;
}
}
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
else {
validate15.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema27.type,parentSchema:schema27,data}];
return false;
}
}
validate15.errors = vErrors;
return errors === 0;
}

export const validateExecutableOptions = validate16;
const schema29 = {"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},"functions":{"type":"array","items":{"type":["string","object"],"additionalProperties":false,"required":["name"],"properties":{"name":{"type":"string"},"workgroupSize":{"$ref":"#/$defs/Triple"},"constantCount":{"$ref":"#/$defs/Uint32"},"bindingCount":{"$ref":"#/$defs/Uint32"},"parameterCount":{"$ref":"#/$defs/Uint32"}}}},"codeObject":{"description":"A Uint8Array."},"loads":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"device":{"$ref":"#/$defs/Ordinal"},"loadDelta":{"description":"A signed 64-bit integer."},"loadSize":{"$ref":"#/$defs/Uint64"}},"required":["device"]}}},"required":["functions"]};
const schema31 = {"type":"integer","minimum":0,"maximum":4294967295};
const schema30 = {"type":"array","items":{"$ref":"#/$defs/Uint32"},"minItems":3,"maxItems":3,"description":"an array of three integers"};

function validate17(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(Array.isArray(data)){
if(data.length > 3){
validate17.errors = [{instancePath,schemaPath:"#/maxItems",keyword:"maxItems",params:{limit: 3},message:"must NOT have more than 3 items",schema:3,parentSchema:schema30,data}];
return false;
}
else {
if(data.length < 3){
validate17.errors = [{instancePath,schemaPath:"#/minItems",keyword:"minItems",params:{limit: 3},message:"must NOT have fewer than 3 items",schema:3,parentSchema:schema30,data}];
return false;
}
else {
var valid0 = true;
const len0 = data.length;
for(let i0=0; i0<len0; i0++){
let data0 = data[i0];
const _errs1 = errors;
const _errs2 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate17.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data0}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 4294967295 || isNaN(data0)){
validate17.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate17.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data0}];
return false;
}
}
}
}
var valid0 = _errs1 === errors;
if(!valid0){
break;
}
}
}
}
}
else {
validate17.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema30.type,parentSchema:schema30,data}];
return false;
}
}
validate17.errors = vErrors;
return errors === 0;
}


function validate16(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.functions === undefined) && (missing0 = "functions")){
validate16.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema29.required,parentSchema:schema29,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "name") || (key0 === "functions")) || (key0 === "codeObject")) || (key0 === "loads"))){
validate16.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema29,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
if(typeof data0 !== "string"){
validate16.errors = [{instancePath:instancePath+"/name",schemaPath:"#/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema29.properties.name.type,parentSchema:schema29.properties.name,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.functions !== undefined){
let data1 = data.functions;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
if((typeof data2 !== "string") && (!(data2 && typeof data2 == "object" && !Array.isArray(data2)))){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/type",keyword:"type",params:{type: schema29.properties.functions.items.type},message:"must be string,object",schema:schema29.properties.functions.items.type,parentSchema:schema29.properties.functions.items,data:data2}];
return false;
}
if(errors === _errs6){
if(data2 && typeof data2 == "object" && !Array.isArray(data2)){
let missing1;
if((data2.name === undefined) && (missing1 = "name")){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'",schema:schema29.properties.functions.items.required,parentSchema:schema29.properties.functions.items,data:data2}];
return false;
}
else {
const _errs8 = errors;
for(const key1 in data2){
if(!(((((key1 === "name") || (key1 === "workgroupSize")) || (key1 === "constantCount")) || (key1 === "bindingCount")) || (key1 === "parameterCount"))){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema29.properties.functions.items,data:data2}];
return false;
break;
}
}
if(_errs8 === errors){
if(data2.name !== undefined){
let data3 = data2.name;
const _errs9 = errors;
if(typeof data3 !== "string"){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/name",schemaPath:"#/properties/functions/items/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema29.properties.functions.items.properties.name.type,parentSchema:schema29.properties.functions.items.properties.name,data:data3}];
return false;
}
var valid2 = _errs9 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.workgroupSize !== undefined){
const _errs11 = errors;
if(!(validate17(data2.workgroupSize, {instancePath:instancePath+"/functions/" + i0+"/workgroupSize",parentData:data2,parentDataProperty:"workgroupSize",rootData}))){
vErrors = vErrors === null ? validate17.errors : vErrors.concat(validate17.errors);
errors = vErrors.length;
}
var valid2 = _errs11 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.constantCount !== undefined){
let data5 = data2.constantCount;
const _errs12 = errors;
const _errs13 = errors;
if(!(((typeof data5 == "number") && (!(data5 % 1) && !isNaN(data5))) && (isFinite(data5)))){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data5}];
return false;
}
if(errors === _errs13){
if((typeof data5 == "number") && (isFinite(data5))){
if(data5 > 4294967295 || isNaN(data5)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data5}];
return false;
}
else {
if(data5 < 0 || isNaN(data5)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data5}];
return false;
}
}
}
}
var valid2 = _errs12 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.bindingCount !== undefined){
let data6 = data2.bindingCount;
const _errs15 = errors;
const _errs16 = errors;
if(!(((typeof data6 == "number") && (!(data6 % 1) && !isNaN(data6))) && (isFinite(data6)))){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data6}];
return false;
}
if(errors === _errs16){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 > 4294967295 || isNaN(data6)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data6}];
return false;
}
else {
if(data6 < 0 || isNaN(data6)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data6}];
return false;
}
}
}
}
var valid2 = _errs15 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.parameterCount !== undefined){
let data7 = data2.parameterCount;
const _errs18 = errors;
const _errs19 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data7}];
return false;
}
if(errors === _errs19){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967295 || isNaN(data7)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate16.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data7}];
return false;
}
}
}
}
var valid2 = _errs18 === errors;
}
else {
var valid2 = true;
}
}
}
}
}
}
}
}
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/functions",schemaPath:"#/properties/functions/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema29.properties.functions.type,parentSchema:schema29.properties.functions,data:data1}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.loads !== undefined){
let data8 = data.loads;
const _errs21 = errors;
if(errors === _errs21){
if(Array.isArray(data8)){
var valid6 = true;
const len1 = data8.length;
for(let i1=0; i1<len1; i1++){
let data9 = data8[i1];
const _errs23 = errors;
if(errors === _errs23){
if(data9 && typeof data9 == "object" && !Array.isArray(data9)){
let missing2;
if((data9.device === undefined) && (missing2 = "device")){
validate16.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/required",keyword:"required",params:{missingProperty: missing2},message:"must have required property '"+missing2+"'",schema:schema29.properties.loads.items.required,parentSchema:schema29.properties.loads.items,data:data9}];
return false;
}
else {
const _errs25 = errors;
for(const key2 in data9){
if(!(((key2 === "device") || (key2 === "loadDelta")) || (key2 === "loadSize"))){
validate16.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties",schema:false,parentSchema:schema29.properties.loads.items,data:data9}];
return false;
break;
}
}
if(_errs25 === errors){
if(data9.device !== undefined){
let data10 = data9.device;
const _errs26 = errors;
const _errs27 = errors;
if(!(((typeof data10 == "number") && (!(data10 % 1) && !isNaN(data10))) && (isFinite(data10)))){
validate16.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema16.type,parentSchema:schema16,data:data10}];
return false;
}
if(errors === _errs27){
if((typeof data10 == "number") && (isFinite(data10))){
if(data10 > 4294967294 || isNaN(data10)){
validate16.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema16,data:data10}];
return false;
}
else {
if(data10 < 0 || isNaN(data10)){
validate16.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema16,data:data10}];
return false;
}
}
}
}
var valid7 = _errs26 === errors;
}
else {
var valid7 = true;
}
if(valid7){
if(data9.loadSize !== undefined){
const _errs29 = errors;
var valid7 = _errs29 === errors;
}
else {
var valid7 = true;
}
}
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema29.properties.loads.items.type,parentSchema:schema29.properties.loads.items,data:data9}];
return false;
}
}
var valid6 = _errs23 === errors;
if(!valid6){
break;
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/loads",schemaPath:"#/properties/loads/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema29.properties.loads.type,parentSchema:schema29.properties.loads,data:data8}];
return false;
}
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate16.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema29.type,parentSchema:schema29,data}];
return false;
}
}
validate16.errors = vErrors;
return errors === 0;
}

export const validateCommandBufferOptions = validate19;
const schema37 = {"type":"object","additionalProperties":false,"properties":{"affinity":{"$ref":"#/$defs/Uint64"},"mode":{"$ref":"#/$defs/Uint64"},"categories":{"$ref":"#/$defs/Uint64"},"operations":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"type":{"enum":["barrier","dispatch","fill","copy","update","profile-marker","branch","cond-branch","return"]},"function":{"type":"object"},"flags":{"$ref":"#/$defs/Uint32"},"bindingCount":{"$ref":"#/$defs/Uint32"},"workgroupCount":{"$ref":"#/$defs/Triple"},"workgroupSize":{"$ref":"#/$defs/Triple"},"sourceOffset":{"$ref":"#/$defs/Uint64"},"targetOffset":{"$ref":"#/$defs/Uint64"},"length":{"$ref":"#/$defs/Uint64"}},"required":["type"]}}}};

function validate19(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "affinity") || (key0 === "mode")) || (key0 === "categories")) || (key0 === "operations"))){
validate19.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema37,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.affinity !== undefined){
const _errs2 = errors;
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.mode !== undefined){
const _errs3 = errors;
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.categories !== undefined){
const _errs4 = errors;
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.operations !== undefined){
let data3 = data.operations;
const _errs5 = errors;
if(errors === _errs5){
if(Array.isArray(data3)){
var valid4 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
let data4 = data3[i0];
const _errs7 = errors;
if(errors === _errs7){
if(data4 && typeof data4 == "object" && !Array.isArray(data4)){
let missing0;
if((data4.type === undefined) && (missing0 = "type")){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema37.properties.operations.items.required,parentSchema:schema37.properties.operations.items,data:data4}];
return false;
}
else {
const _errs9 = errors;
for(const key1 in data4){
if(!(func2.call(schema37.properties.operations.items.properties, key1))){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema37.properties.operations.items,data:data4}];
return false;
break;
}
}
if(_errs9 === errors){
if(data4.type !== undefined){
let data5 = data4.type;
const _errs10 = errors;
if(!(((((((((data5 === "barrier") || (data5 === "dispatch")) || (data5 === "fill")) || (data5 === "copy")) || (data5 === "update")) || (data5 === "profile-marker")) || (data5 === "branch")) || (data5 === "cond-branch")) || (data5 === "return"))){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/type",schemaPath:"#/properties/operations/items/properties/type/enum",keyword:"enum",params:{allowedValues: schema37.properties.operations.items.properties.type.enum},message:"must be equal to one of the allowed values",schema:schema37.properties.operations.items.properties.type.enum,parentSchema:schema37.properties.operations.items.properties.type,data:data5}];
return false;
}
var valid5 = _errs10 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.function !== undefined){
let data6 = data4.function;
const _errs11 = errors;
if(!(data6 && typeof data6 == "object" && !Array.isArray(data6))){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/function",schemaPath:"#/properties/operations/items/properties/function/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema37.properties.operations.items.properties.function.type,parentSchema:schema37.properties.operations.items.properties.function,data:data6}];
return false;
}
var valid5 = _errs11 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.flags !== undefined){
let data7 = data4.flags;
const _errs13 = errors;
const _errs14 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data7}];
return false;
}
if(errors === _errs14){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967295 || isNaN(data7)){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data7}];
return false;
}
}
}
}
var valid5 = _errs13 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.bindingCount !== undefined){
let data8 = data4.bindingCount;
const _errs16 = errors;
const _errs17 = errors;
if(!(((typeof data8 == "number") && (!(data8 % 1) && !isNaN(data8))) && (isFinite(data8)))){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.type,parentSchema:schema31,data:data8}];
return false;
}
if(errors === _errs17){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 4294967295 || isNaN(data8)){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema31,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate19.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema31,data:data8}];
return false;
}
}
}
}
var valid5 = _errs16 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.workgroupCount !== undefined){
const _errs19 = errors;
if(!(validate17(data4.workgroupCount, {instancePath:instancePath+"/operations/" + i0+"/workgroupCount",parentData:data4,parentDataProperty:"workgroupCount",rootData}))){
vErrors = vErrors === null ? validate17.errors : vErrors.concat(validate17.errors);
errors = vErrors.length;
}
var valid5 = _errs19 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.workgroupSize !== undefined){
const _errs20 = errors;
if(!(validate17(data4.workgroupSize, {instancePath:instancePath+"/operations/" + i0+"/workgroupSize",parentData:data4,parentDataProperty:"workgroupSize",rootData}))){
vErrors = vErrors === null ? validate17.errors : vErrors.concat(validate17.errors);
errors = vErrors.length;
}
var valid5 = _errs20 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.sourceOffset !== undefined){
const _errs21 = errors;
var valid5 = _errs21 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.targetOffset !== undefined){
const _errs22 = errors;
var valid5 = _errs22 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.length !== undefined){
const _errs23 = errors;
var valid5 = _errs23 === errors;
}
else {
var valid5 = true;
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate19.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema37.properties.operations.items.type,parentSchema:schema37.properties.operations.items,data:data4}];
return false;
}
}
var valid4 = _errs7 === errors;
if(!valid4){
break;
}
}
}
else {
validate19.errors = [{instancePath:instancePath+"/operations",schemaPath:"#/properties/operations/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema37.properties.operations.type,parentSchema:schema37.properties.operations,data:data3}];
return false;
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate19.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema37.type,parentSchema:schema37,data}];
return false;
}
}
validate19.errors = vErrors;
return errors === 0;
}

export const validateFileSinkOptions = validate22;
const schema46 = {"type":"object","additionalProperties":false,"properties":{"overwrite":{"type":"boolean"},"rotateBytes":{"$ref":"#/$defs/Bytes"},"maxFiles":{"type":"integer","minimum":1,"maximum":1000000},"compress":{"type":"boolean"}}};
const schema47 = {"type":"integer","minimum":4096,"maximum":9007199254740991};

function validate22(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "overwrite") || (key0 === "rotateBytes")) || (key0 === "maxFiles")) || (key0 === "compress"))){
validate22.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema46,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.overwrite !== undefined){
let data0 = data.overwrite;
const _errs2 = errors;
if(typeof data0 !== "boolean"){
validate22.errors = [{instancePath:instancePath+"/overwrite",schemaPath:"#/properties/overwrite/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema46.properties.overwrite.type,parentSchema:schema46.properties.overwrite,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.rotateBytes !== undefined){
let data1 = data.rotateBytes;
const _errs4 = errors;
const _errs5 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate22.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema47.type,parentSchema:schema47,data:data1}];
return false;
}
if(errors === _errs5){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 9007199254740991 || isNaN(data1)){
validate22.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema47,data:data1}];
return false;
}
else {
if(data1 < 4096 || isNaN(data1)){
validate22.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 4096},message:"must be >= 4096",schema:4096,parentSchema:schema47,data:data1}];
return false;
}
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxFiles !== undefined){
let data2 = data.maxFiles;
const _errs7 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate22.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema46.properties.maxFiles.type,parentSchema:schema46.properties.maxFiles,data:data2}];
return false;
}
if(errors === _errs7){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 1000000 || isNaN(data2)){
validate22.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1000000},message:"must be <= 1000000",schema:1000000,parentSchema:schema46.properties.maxFiles,data:data2}];
return false;
}
else {
if(data2 < 1 || isNaN(data2)){
validate22.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema46.properties.maxFiles,data:data2}];
return false;
}
}
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.compress !== undefined){
let data3 = data.compress;
const _errs9 = errors;
if(typeof data3 !== "boolean"){
validate22.errors = [{instancePath:instancePath+"/compress",schemaPath:"#/properties/compress/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema46.properties.compress.type,parentSchema:schema46.properties.compress,data:data3}];
return false;
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate22.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema46.type,parentSchema:schema46,data}];
return false;
}
}
validate22.errors = vErrors;
return errors === 0;
}

export const validateFlightRecorderOptions = validate23;
const schema48 = {"type":"object","additionalProperties":false,"properties":{"maxBytes":{"$ref":"#/$defs/Bytes"}}};

function validate23(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "maxBytes")){
validate23.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema48,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.maxBytes !== undefined){
let data0 = data.maxBytes;
const _errs3 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate23.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema47.type,parentSchema:schema47,data:data0}];
return false;
}
if(errors === _errs3){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 9007199254740991 || isNaN(data0)){
validate23.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema47,data:data0}];
return false;
}
else {
if(data0 < 4096 || isNaN(data0)){
validate23.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 4096},message:"must be >= 4096",schema:4096,parentSchema:schema47,data:data0}];
return false;
}
}
}
}
}
}
}
else {
validate23.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema48.type,parentSchema:schema48,data}];
return false;
}
}
validate23.errors = vErrors;
return errors === 0;
}

export const validateDumpOptions = validate24;
const schema50 = {"type":"object","additionalProperties":false,"properties":{"overwrite":{"type":"boolean"}}};

function validate24(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "overwrite")){
validate24.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema50,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.overwrite !== undefined){
let data0 = data.overwrite;
if(typeof data0 !== "boolean"){
validate24.errors = [{instancePath:instancePath+"/overwrite",schemaPath:"#/properties/overwrite/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema50.properties.overwrite.type,parentSchema:schema50.properties.overwrite,data:data0}];
return false;
}
}
}
}
else {
validate24.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema50.type,parentSchema:schema50,data}];
return false;
}
}
validate24.errors = vErrors;
return errors === 0;
}

export const validateListenOptions = validate25;
const schema51 = {"type":"object","additionalProperties":false,"properties":{"onBegin":{"description":"A function."},"onEnd":{"description":"A function."}}};

function validate25(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
for(const key0 in data){
if(!((key0 === "onBegin") || (key0 === "onEnd"))){
validate25.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema51,data}];
return false;
break;
}
}
}
else {
validate25.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema51.type,parentSchema:schema51,data}];
return false;
}
}
validate25.errors = vErrors;
return errors === 0;
}

export const validateInferenceOptions = validate26;
const schema52 = {"type":"object","additionalProperties":false,"properties":{"name":{"$ref":"#/$defs/Name"},"nameBy":{"enum":["type","node"]},"sessionOptions":{"type":"object"}}};

function validate26(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "name") || (key0 === "nameBy")) || (key0 === "sessionOptions"))){
validate26.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema52,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern0.test(data0)){
validate26.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema14,data:data0}];
return false;
}
}
else {
validate26.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema14.type,parentSchema:schema14,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.nameBy !== undefined){
let data1 = data.nameBy;
const _errs5 = errors;
if(!((data1 === "type") || (data1 === "node"))){
validate26.errors = [{instancePath:instancePath+"/nameBy",schemaPath:"#/properties/nameBy/enum",keyword:"enum",params:{allowedValues: schema52.properties.nameBy.enum},message:"must be equal to one of the allowed values",schema:schema52.properties.nameBy.enum,parentSchema:schema52.properties.nameBy,data:data1}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sessionOptions !== undefined){
let data2 = data.sessionOptions;
const _errs6 = errors;
if(!(data2 && typeof data2 == "object" && !Array.isArray(data2))){
validate26.errors = [{instancePath:instancePath+"/sessionOptions",schemaPath:"#/properties/sessionOptions/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema52.properties.sessionOptions.type,parentSchema:schema52.properties.sessionOptions,data:data2}];
return false;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate26.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema52.type,parentSchema:schema52,data}];
return false;
}
}
validate26.errors = vErrors;
return errors === 0;
}

export const validateStreamSinkOptions = validate27;
const schema54 = {"type":"object","additionalProperties":false,"properties":{"end":{"type":"boolean"}}};

function validate27(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "end")){
validate27.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema54,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.end !== undefined){
let data0 = data.end;
if(typeof data0 !== "boolean"){
validate27.errors = [{instancePath:instancePath+"/end",schemaPath:"#/properties/end/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema54.properties.end.type,parentSchema:schema54.properties.end,data:data0}];
return false;
}
}
}
}
else {
validate27.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema54.type,parentSchema:schema54,data}];
return false;
}
}
validate27.errors = vErrors;
return errors === 0;
}

